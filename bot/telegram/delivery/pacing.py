"""Keeps to Telegram's flood limits, and retries calls to it during an outage."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Iterator
from datetime import timedelta
from typing import Any

from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError
from telegram.ext import BaseRateLimiter

log = logging.getLogger(__name__)

ApiCall = Callable[..., Coroutine[Any, Any, Any]]

MAX_ATTEMPTS = 4  # of a call that fails although Telegram answers others
FIRST_PAUSE_SECONDS = 0.25
MAX_PAUSE_SECONDS = 5
SHORTEST_SLEEP_SECONDS = 0.001  # the event loop can't time a shorter one
# These are useless after a few seconds, so a retry would only hold up the chat.
_NEVER_RETRIED = ("answerCallbackQuery", "answerInlineQuery", "sendChatAction")


def retry_pauses() -> Iterator[float]:
    """Yields the seconds to wait before each retry: exponential backoff, up to a limit."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        yield pause
        pause = min(2 * pause, MAX_PAUSE_SECONDS)


def in_seconds(period: float | timedelta) -> float:
    """Returns the length of a period, which python-telegram-bot gives in either form."""
    return period.total_seconds() if isinstance(period, timedelta) else period


class Pacer(BaseRateLimiter[None]):
    """Spaces the bot's messages evenly over time. Every call but polling goes through it.

    When Telegram asks for a wait because one chat got too many, only that chat's call waits.
    """

    def __init__(self, messages_per_second: float) -> None:
        self.telegram_is_reachable = True
        self._interval = 1 / messages_per_second
        self._next_slot = 0.0

    async def initialize(self) -> None:
        """Does nothing, as there is nothing to open."""

    async def shutdown(self) -> None:
        """Does nothing, as there is nothing to close."""

    async def process_request(
        self,
        callback: ApiCall,
        args: Any,
        kwargs: dict[str, Any],
        endpoint: str,
        data: dict[str, Any],
        rate_limit_args: None,
    ) -> Any:
        """Makes the call when its time has come, and retries it for as long as an outage lasts."""
        if endpoint in _NEVER_RETRIED:
            return await callback(*args, **kwargs)
        failed_attempts = 0
        pauses = retry_pauses()
        while True:
            if endpoint.startswith(("send", "edit")):
                await self._wait_for_slot()
            try:
                result = await callback(*args, **kwargs)
            except RetryAfter as flood_wait:
                await asyncio.sleep(in_seconds(flood_wait.retry_after))
            except BadRequest:  # a subclass of NetworkError, but no retry can mend it
                raise
            except NetworkError:
                if await self._ping(callback):
                    failed_attempts += 1
                if failed_attempts == MAX_ATTEMPTS:
                    raise
                await asyncio.sleep(next(pauses))
            else:
                self.set_reachable(True)
                return result

    def set_reachable(self, reachable: bool) -> None:
        """Records whether Telegram answers, and logs the start and the end of an outage."""
        if reachable and not self.telegram_is_reachable:
            log.info("Telegram answers again.")
        elif self.telegram_is_reachable and not reachable:
            log.warning("Telegram does not answer. Starling keeps trying.")
        self.telegram_is_reachable = reachable

    async def _wait_for_slot(self) -> None:
        now = time.monotonic()
        slot = max(now, self._next_slot)
        self._next_slot = slot + self._interval
        if slot - now > SHORTEST_SLEEP_SECONDS:
            await asyncio.sleep(slot - now)

    async def _ping(self, call: ApiCall) -> bool:
        """Returns whether Telegram answers its simplest call."""
        try:
            await call("getMe", {})
        except TelegramError:
            self.set_reachable(False)
            return False
        return True
