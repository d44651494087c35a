"""Downloads that run once, in the background, however many messages wait for them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.engines.faults import Cause, Fault

if TYPE_CHECKING:
    from rich.progress import Progress

BRIEF_SECONDS = 1.5  # from a download's start: a later message does not wait at all
RETRY_SECONDS = 60

Key = tuple[str, str]  # the engine, and what it fetches
Report = Callable[[int, int | None], None]  # bytes so far, and in all

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Attempt:
    task: asyncio.Task[None]
    started: float
    failure: Cause | None = None  # of the latest try that ended
    retry_at: float = 0


class Fetcher:
    def __init__(self, show_progress: bool) -> None:
        self._attempts: dict[Key, _Attempt] = {}
        self._show_progress = show_progress
        self._bars: Progress | None = None

    async def fetch(self, key: Key, work: Callable[[], Awaitable[None]], patient: bool) -> None:
        """Returns once `work` has succeeded; a Fault says that it failed or is still running."""
        now = time.monotonic()
        if not (attempt := self._attempts.get(key)):
            attempt = self._attempts[key] = _Attempt(asyncio.create_task(self._run(key, work)), now)
        elif attempt.failure and attempt.task.done() and now >= attempt.retry_at:
            attempt.task = asyncio.create_task(self._run(key, work))
        brief = attempt.started + BRIEF_SECONDS - now
        if not attempt.task.done() and (patient or brief > 0):
            await asyncio.wait([attempt.task], timeout=None if patient else brief)
        if attempt.failure or not attempt.task.done():
            raise Fault(attempt.failure or Cause.PREPARING)

    def obstacle(self, key: Key) -> Cause | None:
        """Why what `key` stands for is not there yet, if it has been asked for."""
        if not (attempt := self._attempts.get(key)):
            return None
        return attempt.failure if attempt.task.done() else Cause.PREPARING

    def retry_now(self) -> None:
        for attempt in self._attempts.values():
            attempt.retry_at = 0

    @contextmanager
    def progress(self, label: str) -> Iterator[Report]:
        """A bar on standard error, if this is the terminal."""
        log.info("Downloading %s", label)
        if not self._show_progress:
            yield lambda done, total: None
            return
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        self._bars = bars = self._bars or Progress(
            *Progress.get_default_columns(),
            DownloadColumn(),
            console=Console(stderr=True),
            redirect_stdout=False,
        )
        bar = bars.add_task(f"Downloading {label}", total=None)
        bars.start()
        try:
            yield lambda done, total: bars.update(bar, completed=done, total=total)
        finally:
            if len(bars.tasks) == 1:
                bars.stop()
            bars.remove_task(bar)

    async def close(self) -> None:
        for attempt in list(self._attempts.values()):
            attempt.task.cancel()
            with suppress(asyncio.CancelledError):
                await attempt.task

    async def _run(self, key: Key, work: Callable[[], Awaitable[None]]) -> None:
        attempt = self._attempts[key]
        try:
            await work()
            attempt.failure = None
        except Exception as error:
            log.debug("%s could not fetch %s: %s", *key, type(error).__name__)
            attempt.failure = error.cause if isinstance(error, Fault) else Cause.DOWNLOAD
            attempt.retry_at = time.monotonic() + RETRY_SECONDS
