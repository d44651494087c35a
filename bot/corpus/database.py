"""The one SQLite file. Queries are plain functions of a connection, run on aiosqlite's threads."""

import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from bot.corpus.schema import migrate, version
from bot.notes import StarlingError

FILE_NAME = "starling.sqlite3"
LOCK_WAIT_SECONDS = 10

Db = sqlite3.Connection
P = ParamSpec("P")
T = TypeVar("T")


class StorageError(StarlingError):
    """The disk or the file is at fault, not the request."""


class _Connection(aiosqlite.Connection):
    def __init__(self, path: Path) -> None:
        super().__init__(partial(_connect, path), iter_chunk_size=64)

    async def run(self, work: Callable[[Db], T]) -> T:
        """Runs all of `work` in one trip to the thread; a trip costs more than most queries."""
        result: T = await self._execute(_explained, work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path, reader: _Connection, writer: _Connection) -> None:
        self.path = path
        self._reader = reader
        self._writer = writer

    async def read(
        self, query: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For quick queries: all chats share this connection."""
        return await self._reader.run(lambda db: _transact(db, "BEGIN", query, *args, **kwargs))

    async def scan(
        self, query: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For long reads: a snapshot, on a connection and thread of its own."""
        async with _opened(self.path) as own:
            return await own.run(lambda db: _transact(db, "BEGIN", query, *args, **kwargs))

    async def write(
        self, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """One transaction, which survives a crash. Keep it short: there is one writer."""
        return await self._writer.run(
            lambda db: _transact(db, "BEGIN IMMEDIATE", change, *args, **kwargs)
        )

    async def write_durably(
        self, change: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `write`, but waits for the disk, so that it survives a power cut too."""

        def synced(db: Db) -> T:
            db.execute("PRAGMA synchronous = FULL")
            try:
                return _transact(db, "BEGIN IMMEDIATE", change, *args, **kwargs)
            finally:
                db.execute("PRAGMA synchronous = NORMAL")

        return await self._writer.run(synced)

    async def verify(self) -> None:
        """Raises unless the file is sound and can be written."""
        if await self.scan(lambda db: db.execute("PRAGMA quick_check(1)").fetchone()) != ("ok",):
            raise StorageError("The database is damaged. Restore a backup.")
        await self.write(lambda db: db.execute(f"PRAGMA user_version = {version(db)}"))

    async def maintain(self, work: Callable[[Db], T]) -> T:
        """Runs on the writer outside any transaction, as checkpoints must."""
        return await self._writer.run(work)


@asynccontextmanager
async def open_database(folder: Path) -> AsyncIterator[Database]:
    path = folder / FILE_NAME
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its other files this one's permissions.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StorageError(
            "The data folder {folder} can't be used: {cause}. Set STARLING_DATA_DIR to another.",
            folder=str(folder),
            cause=error.strerror or "",
        ) from None
    async with _opened(path) as writer:
        await writer.run(migrate)
        async with _opened(path) as reader:
            yield Database(path, reader, writer)


@asynccontextmanager
async def _opened(path: Path) -> AsyncIterator[_Connection]:
    connection = _Connection(path)
    async with connection:
        await connection.run(_configure)
        yield connection


def _connect(path: Path) -> Db:
    return sqlite3.connect(path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)


def _configure(db: Db) -> None:
    db.executescript(
        """
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = NORMAL;
        PRAGMA foreign_keys = ON;
        PRAGMA secure_delete = ON;
        """
    )


def _transact(
    db: Db, begin: str, work: Callable[Concatenate[Db, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    db.execute(begin)
    with db:
        return work(db, *args, **kwargs)


def _explained(work: Callable[[Db], T], db: Db) -> T:
    try:
        return work(db)
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL:
                raise StorageError("The disk is full, so nothing can be saved.") from None
            case sqlite3.SQLITE_BUSY:
                raise StorageError("Another program keeps the database locked.") from None
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise StorageError("The database is damaged. Restore a backup.") from None
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                raise StorageError(
                    "The database can't be written: {cause}.", cause=str(error)
                ) from None
        raise
