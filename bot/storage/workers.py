"""Runs long jobs on a thread or in a process, so that they don't hold up other chats."""

import asyncio
import gc
import multiprocessing
import signal
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing, closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import TypeVar
from weakref import WeakKeyDictionary

from bot.errors import StarlingError

MAX_PROCESSES = 2
# Learning from more phrases than this takes longer than starting a process.
PHRASES_WORTH_A_PROCESS = 2_000

T = TypeVar("T")

Progress = Callable[[float], object]  # takes the share of a job that is done
Job = Callable[[], Generator[T, None, None]]  # can be pickled, and never yields None

_process_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore]
_process_slots = WeakKeyDictionary()


def stream(job: Job[T], *, in_process: bool) -> aclosing[AsyncGenerator[T, None]]:
    """Runs a generator away from the event loop. Use it as `async with stream(…) as results`.

    A busy thread makes every other wait for the interpreter, many times a message. So only a
    job that is quicker than starting a process should run without `in_process`.
    """
    return aclosing(_in_process(job) if in_process else _in_thread(job))


def stream_learning(job: Job[T], phrases: int) -> aclosing[AsyncGenerator[T, None]]:
    """Runs a job that learns from that many phrases, in a process if they are many."""
    if phrases > PHRASES_WORTH_A_PROCESS:
        return stream(partial(_without_garbage_collection, job), in_process=True)
    return stream(job, in_process=False)


def _without_garbage_collection(job: Job[T]) -> Generator[T, None, None]:
    # The process ends with the job, so looking for cycles would only cost a third more time.
    gc.disable()
    yield from job()


async def _in_thread(job: Job[T]) -> AsyncGenerator[T, None]:
    results = job()
    try:
        while (result := await asyncio.to_thread(next, results, None)) is not None:
            yield result
    finally:
        # If cancelled in mid-step, the generator is closed when that step drops it.
        with suppress(ValueError):
            results.close()


async def _in_process(job: Job[T]) -> AsyncGenerator[T, None]:
    loop = asyncio.get_running_loop()
    async with _process_slots.setdefault(loop, asyncio.Semaphore(MAX_PROCESSES)):
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_send_results, args=(job, sender), daemon=True)
        with sender:
            await asyncio.to_thread(process.start)
        try:
            while (result := await asyncio.to_thread(receiver.recv)) is not None:
                if isinstance(result, StarlingError):
                    raise result
                yield result
        except (EOFError, OSError):
            raise StarlingError("The work on the file was cut short. Try again.") from None
        except BaseException:
            process.terminate()
            raise
        finally:
            await asyncio.to_thread(process.join)
            receiver.close()


def _send_results(job: Job[T], sender: Connection) -> None:
    """Runs in the worker process. Sends each result and then None, or else the error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and decides
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that temporary files are removed
    with suppress(BrokenPipeError), closing(job()) as results:
        try:
            for result in results:
                sender.send(result)
            sender.send(None)
        except StarlingError as error:
            sender.send(error)
