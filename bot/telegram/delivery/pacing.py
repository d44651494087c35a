"""Keeps to Telegram's flood limits, and retries calls to it during an outage."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Iterator
from datetime import timedelta
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError
from telegram.ext import BaseRateLimiter

from bot.telegram.failures import cause_of

log = logging.getLogger(__name__)

ApiCall = Callable[..., Coroutine[Any, Any, Any]]

# Of a call that fails although Telegram answers others. There must be a limit, since each attempt
# may have delivered the message.
MAX_ATTEMPTS = 12
MAX_WRITES_PER_CHAT = 4  # at once, so that one chat's hung calls can't take every connection
MAX_FLOOD_WAIT_SECONDS = 600  # after which Telegram is asked again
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
        self.outage: str | None = None  # its cause, while Telegram doesn't answer
        self._interval = 1 / messages_per_second
        self._next_slot = 0.0
        self._writes_by_chat = WeakValueDictionary[object, asyncio.Semaphore]()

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
        call = partial(callback, *args, **kwargs)
        if endpoint in _NEVER_RETRIED:
            return await call()
        if not endpoint.startswith(("send", "edit")):
            return await self._retry(call, callback, paced=False)
        chat = data.get("chat_id")
        async with self._writes_by_chat.setdefault(chat, asyncio.Semaphore(MAX_WRITES_PER_CHAT)):
            return await self._retry(call, callback, paced=True)

    def start_outage(self, error: TelegramError) -> None:
        """Records that Telegram doesn't answer, and logs it the first time."""
        if not self.outage:
            log.warning("Telegram does not answer (%s). Starling keeps trying.", cause_of(error))
        self.outage = cause_of(error)

    def end_outage(self) -> None:
        if self.outage:
            log.info("Telegram answers again.")
        self.outage = None

    async def _retry(self, call: ApiCall, call_any_method: ApiCall, *, paced: bool) -> Any:
        failed_attempts = 0
        pauses = retry_pauses()
        while True:
            if paced:
                await self._wait_for_slot()
            try:
                result = await call()
            except RetryAfter as flood_wait:
                asked_for = in_seconds(flood_wait.retry_after)
                await asyncio.sleep(min(asked_for, MAX_FLOOD_WAIT_SECONDS))
            except BadRequest:  # a subclass of NetworkError, but no retry can mend it
                raise
            except NetworkError:
                if await self._ping(call_any_method):
                    failed_attempts += 1
                if failed_attempts == MAX_ATTEMPTS:
                    raise
                await asyncio.sleep(next(pauses))
            else:
                self.end_outage()
                return result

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
        except TelegramError as error:
            self.start_outage(error)
            return False
        return True
