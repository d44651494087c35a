"""Logs the failures that no user can be told of, and waits out those of the disk."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from telegram.error import Forbidden, TelegramError

from bot.errors import StarlingError, StorageError

log = logging.getLogger(__name__)

STORAGE_RETRY_SECONDS = 2

P = ParamSpec("P")
T = TypeVar("T")


def log_failure(error: BaseException) -> None:
    """Logs the error at the level that it deserves, without any text that a user wrote."""
    if isinstance(error, Forbidden):
        log.debug("The bot was blocked, or removed from a group.")
    elif isinstance(error, StorageError):
        log.error("%s", error)
    elif isinstance(error, TelegramError | StarlingError):
        log.warning("A reply was not delivered: %s.", type(error).__name__)
    else:
        log.error("A fault in Starling:", exc_info=error)


@contextmanager
def log_and_suppress() -> Iterator[None]:
    """Logs any exception that ends the block, and carries on after it."""
    try:
        yield
    except Exception as error:
        log_failure(error)


async def retry_on_storage_error(
    attempt: Callable[P, Awaitable[T]], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Calls `attempt` again and again, until the disk has room and the database is unlocked."""
    logged = False
    while True:
        try:
            return await attempt(*args, **kwargs)
        except StorageError as error:
            if not logged:
                log.error("%s Starling waits and keeps trying.", error)
                logged = True
            await asyncio.sleep(STORAGE_RETRY_SECONDS)
