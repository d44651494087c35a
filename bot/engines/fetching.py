"""Downloads that run once, in the background, however many messages wait for them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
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

    def start(self, key: Key, work: Callable[[], Awaitable[None]]) -> None:
        """Unless it has succeeded, is running, or failed a moment ago."""
        now = time.monotonic()
        if not (attempt := self._attempts.get(key)):
            self._attempts[key] = _Attempt(asyncio.create_task(self._run(key, work)), now)
        elif attempt.failure and attempt.task.done() and now >= attempt.retry_at:
            attempt.task = asyncio.create_task(self._run(key, work))

    async def fetch(self, key: Key, work: Callable[[], Awaitable[None]], patient: bool) -> None:
        """Returns once `work` has succeeded; a Fault says that it failed or is still running."""
        self.start(key, work)
        attempt = self._attempts[key]
        brief = attempt.started + BRIEF_SECONDS - time.monotonic()
        if not attempt.task.done() and (patient or brief > 0):
            await asyncio.wait([attempt.task], timeout=None if patient else brief)
        if attempt.failure or not attempt.task.done():
            raise Fault(attempt.failure or Cause.PREPARING)

    def has_failed(self, key: Key) -> bool:
        return key in self._attempts and self._attempts[key].failure is not None

    def obstacle(self, key: Key) -> Cause | None:
        """Why what `key` stands for is not there yet, if it has been asked for."""
        if not (attempt := self._attempts.get(key)):
            return None
        return attempt.failure if attempt.task.done() else Cause.PREPARING

    def forget_failures(self) -> None:
        for key, attempt in list(self._attempts.items()):
            if attempt.failure and attempt.task.done():
                del self._attempts[key]

    @contextmanager
    def progress(self, label: str) -> Iterator[Report]:
        """A bar on standard error, if this is the terminal."""
        if not self._show_progress:
            log.info("Downloading %s", label)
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
        tasks = [attempt.task for attempt in self._attempts.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, key: Key, work: Callable[[], Awaitable[None]]) -> None:
        attempt = self._attempts[key]
        try:
            await work()
            attempt.failure = None
        except Exception as error:
            log.debug("%s could not fetch %s: %s", *key, type(error).__name__)
            attempt.failure = error.cause if isinstance(error, Fault) else Cause.DOWNLOAD
            attempt.retry_at = time.monotonic() + RETRY_SECONDS
