"""Fetches each model and language list once, in the background, however many messages need it."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from bot.engines.faults import Cause, Fault
from bot.models.installation import ModelsFolderError

# How long after its start a fetch may delay messages. Later messages don't wait for it at all.
SHORT_WAIT_SECONDS = 1.5
RETRY_SECONDS = 60

Fetch = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


class FetchKey(NamedTuple):
    """Identifies something that an engine fetches."""

    engine: str
    item: str


@dataclass(slots=True)
class _FetchState:
    task: asyncio.Task[None]
    started: float
    failure: Cause | None = None  # of the latest try that has ended
    retry_at: float = 0


class Fetcher:
    """Runs the engines' fetches, and remembers how each one ended."""

    def __init__(self) -> None:
        self._states: dict[FetchKey, _FetchState] = {}

    def start(self, key: FetchKey, fetch: Fetch) -> None:
        """Starts the fetch, unless it has succeeded, is running, or has failed recently."""
        now = time.monotonic()
        state = self._states.get(key)
        if state is None:
            self._states[key] = _FetchState(asyncio.create_task(self._run(key, fetch)), now)
        elif state.failure and state.task.done() and now >= state.retry_at:
            state.task = asyncio.create_task(self._run(key, fetch))

    async def require(self, key: FetchKey, fetch: Fetch, *, wait: bool) -> None:
        """Starts the fetch if needed, and raises a Fault if it has failed or is still running.

        With `wait`, it waits until the fetch ends. Otherwise it waits only for a quick one.
        """
        self.start(key, fetch)
        state = self._states[key]
        if not state.task.done():
            short_wait = state.started + SHORT_WAIT_SECONDS - time.monotonic()
            if wait:
                await asyncio.wait([state.task])
            elif short_wait > 0:
                await asyncio.wait([state.task], timeout=short_wait)
        if state.failure:
            raise Fault(state.failure)
        if not state.task.done():
            raise Fault(Cause.PREPARING)

    def has_failed(self, key: FetchKey) -> bool:
        """Whether the latest try that has ended was a failure."""
        return key in self._states and self._states[key].failure is not None

    def missing_cause(self, key: FetchKey) -> Cause | None:
        """Returns why the item is missing, or None if it is there or was never asked for."""
        state = self._states.get(key)
        if state is None:
            return None
        return state.failure if state.task.done() else Cause.PREPARING

    def forget_failures(self) -> None:
        """Lets every failed fetch be tried again at once."""
        for key, state in list(self._states.items()):
            if state.failure and state.task.done():
                del self._states[key]

    async def close(self) -> None:
        """Cancels the running fetches."""
        tasks = [state.task for state in self._states.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, key: FetchKey, fetch: Fetch) -> None:
        state = self._states[key]
        try:
            await fetch()
            state.failure = None
        except Exception as error:
            log.debug("%s could not fetch %s: %s", key.engine, key.item, type(error).__name__)
            state.failure = _cause_of(error)
            state.retry_at = time.monotonic() + RETRY_SECONDS


def _cause_of(error: Exception) -> Cause:
    if isinstance(error, Fault):
        return error.cause
    return Cause.STORAGE if isinstance(error, ModelsFolderError) else Cause.DOWNLOAD
