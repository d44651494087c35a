"""Runs tasks that nobody awaits, and ends them when the bot stops."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from bot.telegram.failures import log_failure


class Tasks:
    """A set of running tasks. Unlike in `asyncio.TaskGroup`, one that fails ends no other."""

    def __init__(self, on_error: Callable[[BaseException], None] = log_failure) -> None:
        self._on_error = on_error
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._on_done)
        return task

    async def stop(self, grace_seconds: float = 0) -> None:
        """Gives the tasks that long to finish, then cancels those that are left."""
        if self._running:
            await asyncio.wait(self._running, timeout=grace_seconds)
        for task in self._running:
            task.cancel()
        if self._running:
            await asyncio.wait(self._running)

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._on_error(error)
