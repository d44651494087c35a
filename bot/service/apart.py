"""Long work that must not hold up other chats."""

import asyncio
import multiprocessing
import signal
import sys
import time
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from bot.corpus.database import Database, Db
from bot.notes import Note, StarlingError

MAX_PROCESSES = 2
# SQLite has no queue: another process gets the lock only if it is free when it next looks.
REST_PER_WRITE = 0.6

P = ParamSpec("P")
T = TypeVar("T")

Progress = Callable[[float], object]  # takes the share that is done
Steps = Callable[[], Generator[T, None, None]]

_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


def steps(work: Steps[T], *, long: bool) -> AsyncGenerator[T, None]:
    """What `work` yields, which is never None.

    A busy thread makes every other wait its turn for the interpreter, many times a message.
    So long work gets a process, and only work that is quicker than starting one gets a thread.
    """
    return _in_process(work) if long else _in_thread(work)


async def write(
    database: Database, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """One of many writes in a row: leaves the lock free for a while afterwards."""

    def timed(db: Db) -> tuple[T, float]:
        started = time.monotonic()
        return change(db, *args, **kwargs), time.monotonic() - started

    result, seconds = await database.write(timed)
    await asyncio.sleep(seconds * REST_PER_WRITE)
    return result


async def _in_thread(work: Steps[T]) -> AsyncGenerator[T, None]:
    items = work()
    try:
        while (item := await asyncio.to_thread(next, items, None)) is not None:
            yield item
    finally:
        with suppress(ValueError):  # cancelled in mid-step; it is closed when that step drops it
            items.close()


async def _in_process(work: Steps[T]) -> AsyncGenerator[T, None]:
    async with _slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(MAX_PROCESSES)):
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_send, args=(work, sender), daemon=True)
        with sender:
            await asyncio.to_thread(process.start)
        try:
            while (item := await asyncio.to_thread(receiver.recv)) is not None:
                if isinstance(item, Note):
                    raise StarlingError(item.template, **item.values)
                yield item
        except (EOFError, OSError):
            raise StarlingError("The work on the file was cut short. Try again.") from None
        except BaseException:
            process.terminate()
            raise
        finally:
            await asyncio.to_thread(process.join)
            receiver.close()


def _send(work: Steps[T], sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and decides
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that temporary files are removed
    with suppress(BrokenPipeError), closing(work()) as items:
        try:
            for item in items:
                sender.send(item)
            sender.send(None)
        except StarlingError as error:
            sender.send(error.note)
