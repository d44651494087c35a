"""What all handlers share."""

import asyncio
import logging
from collections.abc import Awaitable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cachetools import TTLCache
from telegram.error import Forbidden, TelegramError

from bot.errors import StarlingError, StorageError
from bot.service import Service
from bot.telegram.client import Bot

log = logging.getLogger(__name__)

QUIET_SECONDS = 600


@dataclass
class App:
    service: Service
    bot: Bot
    background: set[asyncio.Task[None]] = field(default_factory=set)
    typing: dict[int, asyncio.Task[None]] = field(default_factory=dict)  # inline queries, by user
    _locks: WeakValueDictionary[Hashable, asyncio.Lock] = field(default_factory=WeakValueDictionary)
    _recent: TTLCache[Hashable, bool] = field(
        default_factory=lambda: TTLCache(10_000, QUIET_SECONDS)
    )

    def spawn(self, work: Awaitable[None]) -> asyncio.Task[None]:
        """For work that no later update should wait for."""

        async def watched() -> None:
            with logged():
                await work

        task = asyncio.create_task(watched())
        self.background.add(task)
        task.add_done_callback(self.background.discard)
        return task

    def lock(self, *key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def first_time(self, *key: Hashable) -> bool:
        """True once in a while for each key, so that a notice isn't repeated at every message."""
        if new := key not in self._recent:
            self._recent[key] = True
        return new


@contextmanager
def logged() -> Iterator[None]:
    """Ends a failure that there is nobody left to tell of."""
    try:
        yield
    except Exception as error:
        report(error)


def report(error: Exception) -> None:
    if isinstance(error, Forbidden):
        log.debug("The bot was blocked, or removed from a group.")
    elif isinstance(error, StorageError):
        log.error("%s", error)
    elif isinstance(error, TelegramError | StarlingError):
        log.warning("A reply was not delivered: %s.", type(error).__name__)
    else:
        log.error("A fault in Starling:", exc_info=error)
