"""Opens the SQLite file and runs transactions on it without blocking the event loop."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.errors import DamagedDatabaseError, StorageError
from bot.storage import schema
from bot.storage.connections import (
    LOCK_WAIT_SECONDS,
    Connection,
    ConnectionThread,
    connect,
    open_thread,
)

__all__ = ["FILE_NAME", "Connection", "Database", "open_database"]

FILE_NAME = "starling.sqlite3"
# SQLite has no queue: another process gets the write lock only if it is free when it next looks.
PAUSE_PER_SECOND_WRITTEN = 0.6

P = ParamSpec("P")
T = TypeVar("T")


class Database:
    """Runs functions whose first argument is a connection, each in one transaction."""

    def __init__(self, path: Path, reader: ConnectionThread, writer: ConnectionThread) -> None:
        self.path = path
        self._reader = reader
        self._writer = writer

    async def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a quick query on the connection that all chats share."""
        return await self._reader.run(lambda db: _transact(db, "BEGIN", query, *args, **kwargs))

    async def scan(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a long query on a connection of its own, so that no other chat waits for it."""
        async with open_thread(self.path) as own:
            return await own.run(lambda db: _transact(db, "BEGIN", query, *args, **kwargs))

    async def write(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Commits a change so that it survives a crash. Keep it short: there is one writer."""
        return await self._writer.run(
            lambda db: _transact(db, "BEGIN IMMEDIATE", change, *args, **kwargs)
        )

    async def write_durably(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Commits a change and waits for the disk, so that it survives a power cut too."""

        def synced(db: Connection) -> T:
            db.execute("PRAGMA synchronous = FULL")
            try:
                return _transact(db, "BEGIN IMMEDIATE", change, *args, **kwargs)
            finally:
                db.execute("PRAGMA synchronous = NORMAL")

        return await self._writer.run(synced)

    async def write_batch(
        self, change: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Commits one of many changes in a row, then pauses so that others can write too."""

        def timed(db: Connection) -> tuple[T, float]:
            started = time.monotonic()
            return change(db, *args, **kwargs), time.monotonic() - started

        result, seconds = await self.write(timed)
        await asyncio.sleep(seconds * PAUSE_PER_SECOND_WRITTEN)
        return result

    async def verify(self) -> None:
        """Raises `StorageError` unless the file is undamaged and can be written."""
        if await self.scan(lambda db: db.execute("PRAGMA quick_check(1)").fetchone()) != ("ok",):
            raise DamagedDatabaseError
        await self.write(lambda db: db.execute(f"PRAGMA user_version = {schema.version(db)}"))

    async def back_up(self, path: Path) -> None:
        """Writes a snapshot, without any deleted row, to an empty file. Writers carry on."""
        async with open_thread(self.path) as own:
            await own.execute("VACUUM INTO ?", str(path))

    async def vacuum(self) -> None:
        """Rewrites the whole file, which drops every trace of deleted rows. All writes wait."""
        await self._writer.execute("VACUUM")

    async def truncate_log(self) -> bool:
        """Empties the write-ahead log. Returns False if a reader still needs it."""

        def truncate(db: Connection) -> bool:
            # Nobody can write while this waits for a reader, so it must give up quickly.
            db.execute("PRAGMA busy_timeout = 20")
            try:
                blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            finally:
                db.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
            return not blocked

        return await self._writer.run(truncate)


@asynccontextmanager
async def open_database(folder: Path) -> AsyncIterator[Database]:
    """Opens the database in the data folder, after creating or migrating it if need be."""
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
    await asyncio.to_thread(_migrate, path)
    async with open_thread(path) as writer, open_thread(path) as reader:
        yield Database(path, reader, writer)


def _migrate(path: Path) -> None:
    with connect(path) as db:
        schema.migrate(db)


def _transact(
    db: Connection,
    begin: str,
    work: Callable[Concatenate[Connection, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    db.execute(begin)
    with db:
        return work(db, *args, **kwargs)
