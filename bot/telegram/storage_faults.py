"""Waits out a short fault of the disk or the database, and reports one that lasts."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import ParamSpec, TypeVar

from bot.errors import DamagedDatabaseError, StorageError
from bot.notes import Note

log = logging.getLogger(__name__)

RETRY_PAUSE_SECONDS = 2
RETRY_FOR_SECONDS = 5

P = ParamSpec("P")
T = TypeVar("T")


class StorageFaults:
    """The current fault, for the health check. It is logged and reported once while it lasts."""

    def __init__(self, notify_operators: Callable[[Note], None]) -> None:
        self.current: StorageError | None = None
        self._notify_operators = notify_operators
        self._last_failure = 0.0
        self._logged: set[str] = set()
        self._reported: set[str] = set()
        self._told_chats: set[int] = set()

    async def retry(
        self, attempt: Callable[P, Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Calls `attempt` until it succeeds. If the fault lasts, reports it and raises it."""
        first_failure = None
        while True:
            try:
                result = await attempt(*args, **kwargs)
            except StorageError as error:
                first_failure = first_failure or time.monotonic()
                waited = time.monotonic() - first_failure
                if isinstance(error, DamagedDatabaseError) or waited > RETRY_FOR_SECONDS:
                    self.report(error)
                    raise
                self._record(error)
                if str(error) not in self._logged:
                    self._logged.add(str(error))
                    log.error("%s Starling waits and keeps trying.", error)
                await asyncio.sleep(RETRY_PAUSE_SECONDS)
            else:
                if first_failure:
                    self.clear(working_since=time.monotonic())
                return result

    def report(self, error: StorageError) -> None:
        """Records the fault, and tells the operators unless they know of it."""
        self._record(error)
        if str(error) not in self._reported:
            self._reported.add(str(error))
            self._notify_operators(error.note)

    def is_news_to(self, chat_id: int) -> bool:
        """Returns True the first time that it is asked about a chat during a fault."""
        is_news = chat_id not in self._told_chats
        self._told_chats.add(chat_id)
        return is_news

    def clear(self, working_since: float) -> None:
        """Ends the fault, unless it has recurred since that time. Damage never ends."""
        if self.current and not self._is_damaged and self._last_failure <= working_since:
            log.info("The database can be written again.")
            self.current = None
            self._logged.clear()
            self._reported.clear()
            self._told_chats.clear()

    @property
    def _is_damaged(self) -> bool:
        return isinstance(self.current, DamagedDatabaseError)

    def _record(self, error: StorageError) -> None:
        self._last_failure = time.monotonic()
        if not self._is_damaged:
            self.current = error
