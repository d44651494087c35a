"""A worker process that keeps models loaded, and runs one function at a time."""

import asyncio
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class ProcessDiedError(Exception):
    """The worker process ended in the middle of a call, as when it runs out of memory."""


class ModelProcess:
    """Runs module-level functions in one long-lived process, in the order of the calls.

    A function keeps its model in a cache of its own module. The process starts at the first
    call, and again after it has died. It ends by itself if its parent is killed.
    """

    def __init__(self) -> None:
        self._caller = ThreadPoolExecutor(1, thread_name_prefix="model")
        self._running: tuple[BaseProcess, Connection] | None = None

    async def run(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Returns or raises what the function does in the process. All of it is pickled."""
        loop = asyncio.get_running_loop()
        result: T = await loop.run_in_executor(self._caller, self._call, function, arguments)
        return result

    async def close(self) -> None:
        """Stops the process, even in the middle of a call."""
        self._caller.shutdown(wait=False, cancel_futures=True)
        if running := self._running:
            process, _ = running
            process.kill()
        await asyncio.to_thread(self._caller.shutdown)
        await asyncio.to_thread(self._stop)

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        _, connection = self._running or self._start()
        try:
            connection.send((function, arguments))
            result, error = connection.recv()
        except (EOFError, OSError):
            self._stop()
            raise ProcessDiedError from None
        if error:
            raise error
        return result

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            process.start()
        self._running = process, ours
        return self._running

    def _stop(self) -> None:
        if self._running:
            (process, connection), self._running = self._running, None
            connection.close()
            process.kill()
            process.join()


def _serve(connection: Connection) -> None:
    """Runs in the worker process. Answers each call with its result or its error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and decides
    # What a library prints as it fails, such as a Rust panic, may quote a user's text.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    with suppress(EOFError, OSError):
        while True:
            function, arguments = connection.recv()
            try:
                result = function(*arguments)
            except Exception as error:
                connection.send((None, error))
            else:
                connection.send((result, None))
