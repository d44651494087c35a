"""Keeps to Telegram's flood limits, and sees each call through an outage."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError
from telegram.ext import BaseRateLimiter

log = logging.getLogger(__name__)

Call = Callable[..., Coroutine[Any, Any, Any]]

ATTEMPTS = 4
LONGEST_PAUSE_SECONDS = 5
# These go stale within seconds, so a retry would only hold up the chat.
_FLEETING = ("answerCallbackQuery", "answerInlineQuery", "sendChatAction")


class Pacer(BaseRateLimiter[None]):
    """Spreads messages evenly over all chats. A chat's own flood wait holds only its caller."""

    def __init__(self, per_second: float) -> None:
        self._interval = 1 / per_second
        self._next = 0.0
        self.reachable = True

    async def initialize(self) -> None:
        """Nothing to open."""

    async def shutdown(self) -> None:
        """Nothing to close."""

    async def process_request(
        self,
        callback: Call,
        args: Any,
        kwargs: dict[str, Any],
        endpoint: str,
        data: dict[str, Any],
        rate_limit_args: None,
    ) -> Any:
        if endpoint in _FLEETING:
            return await callback(*args, **kwargs)
        refusals, pause = 0, 0.25
        while True:
            if endpoint.startswith(("send", "edit")):
                await self._take_turn()
            try:
                result = await callback(*args, **kwargs)
            except RetryAfter as flood:
                wait = flood.retry_after
                await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
            except BadRequest:  # a kind of NetworkError
                raise
            except NetworkError:
                # An outage is waited out; a call that fails while others work is given up.
                refusals += await self._answers(callback)
                if refusals == ATTEMPTS:
                    raise
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
            else:
                self.report(reachable=True)
                return result

    def report(self, *, reachable: bool) -> None:
        if reachable and not self.reachable:
            log.info("Telegram answers again.")
        elif self.reachable and not reachable:
            log.warning("Telegram does not answer. Starling keeps trying.")
        self.reachable = reachable

    async def _take_turn(self) -> None:
        now = time.monotonic()
        turn = max(now, self._next)
        self._next = turn + self._interval
        # The event loop can't time a shorter sleep.
        if turn - now > 0.001:
            await asyncio.sleep(turn - now)

    async def _answers(self, callback: Call) -> bool:
        try:
            await callback("getMe", {})
        except TelegramError:
            self.report(reachable=False)
            return False
        return True
