"""Runs learning from many pairs away from the event loop."""

import gc
from collections.abc import AsyncGenerator, Generator
from contextlib import aclosing
from functools import partial
from typing import TypeVar

from bot.service import apart

LONG = 2_000  # pairs that take longer to learn from than a process takes to start

T = TypeVar("T")


def steps(work: apart.Steps[T], pairs: int) -> aclosing[AsyncGenerator[T, None]]:
    long = pairs > LONG
    return aclosing(apart.steps(partial(_uncollected, work) if long else work, long=long))


def _uncollected(work: apart.Steps[T]) -> Generator[T, None, None]:
    """The process ends with the work, so looking for cycles would only cost a third more time."""
    gc.disable()
    yield from work()
