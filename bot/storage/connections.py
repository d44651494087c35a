"""Connections to the SQLite file, and SQLite's errors in words that a user understands."""

import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import aiosqlite

from bot.errors import DamagedDatabaseError, StorageError

LOCK_WAIT_SECONDS = 10
# 128 GB. Up to here a page number starts with 0 or 1, by which `scrubbing` tells pages apart.
MAX_PAGES = 2**25 - 1

Connection = sqlite3.Connection
T = TypeVar("T")

_PRAGMAS = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA max_page_count = {MAX_PAGES};
"""


class ConnectionThread:
    """A connection on aiosqlite's thread, which runs statements and whole Python functions.

    A trip to the thread costs more than most queries, so a transaction makes only one. aiosqlite
    runs Python code on its thread only as an SQL function, which is what `run_job` is.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._numbers = count()
        self._jobs: dict[int, tuple[Callable[[Connection], Any], Future[Any]]] = {}
        self._thread = aiosqlite.Connection(self._connect, iter_chunk_size=64)

    async def open(self) -> None:
        with explained_errors():
            await self._thread

    async def close(self) -> None:
        await self._thread.close()

    async def execute(self, statement: str, *values: object) -> None:
        """Runs one statement outside any transaction."""
        with explained_errors():
            await self._thread.execute_fetchall(statement, values)

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Calls `work` with the connection, and returns or raises what it does."""
        number, outcome = next(self._numbers), Future[T]()
        self._jobs[number] = (work, outcome)
        with explained_errors():
            await self._thread.execute_fetchall("SELECT run_job(?)", (number,))
            return outcome.result()

    def _connect(self) -> Connection:
        db = _connect(self._path)

        def run_job(number: int) -> None:
            work, outcome = self._jobs.pop(number)
            try:
                outcome.set_result(work(db))
            except Exception as error:
                outcome.set_exception(error)

        db.create_function("run_job", 1, run_job)
        return db


@asynccontextmanager
async def open_thread(path: Path) -> AsyncIterator[ConnectionThread]:
    """Opens a connection for code on the event loop."""
    thread = ConnectionThread(path)
    await thread.open()
    try:
        yield thread
    finally:
        await thread.close()


@contextmanager
def connect(path: Path) -> Iterator[Connection]:
    """Opens a blocking connection, for code on a worker thread or in a worker process."""
    with explained_errors(), closing(_connect(path)) as db:
        yield db


def _connect(path: Path) -> Connection:
    # A worker's steps may each run on another thread, though never at the same time.
    db = sqlite3.connect(path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    db.executescript(_PRAGMAS)
    return db


@contextmanager
def explained_errors() -> Iterator[None]:
    """Turns errors about the disk and the database's files into `StorageError`."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            "The database can't be written: {cause}.", cause=error.strerror or str(error)
        ) from None
    except sqlite3.DatabaseError as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        match primary_code:
            case sqlite3.SQLITE_FULL:
                raise StorageError("The disk is full, so nothing can be saved.") from None
            case sqlite3.SQLITE_BUSY:
                raise StorageError("Another program keeps the database locked.") from None
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise DamagedDatabaseError from None
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                raise StorageError(
                    "The database can't be written: {cause}.", cause=str(error)
                ) from None
        raise
