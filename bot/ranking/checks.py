"""Faults that put a row last, whatever the other engines say."""

from collections.abc import Sequence

from bot.notes import Note
from bot.records import Request


def faults(request: Request, texts: Sequence[str]) -> list[tuple[Note, ...]]:
    """What is broken in each of the texts."""
    return [() for _ in texts]
