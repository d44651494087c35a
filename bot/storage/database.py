"""Opens the SQLite file and runs transactions on it without blocking the event loop."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.errors import DamagedDatabaseError, StorageError
from bot.storage import schema, scrubbing, workers
from bot.storage.connections import Connection, ConnectionThread, connect, open_thread

__all__ = ["FILE_NAME", "Connection", "Database", "open_database", "require_database"]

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
        await self.scan(_check_integrity)
        await self.write(lambda db: db.execute(f"PRAGMA user_version = {schema.version(db)}"))

    async def back_up(self, path: Path) -> None:
        """Writes a snapshot, without any deleted row, to an empty file, and verifies it.

        Writers carry on.
        """
        async with open_thread(self.path) as own:
            await own.execute("VACUUM INTO ?", str(path))
            await own.execute("ATTACH ? AS backup", str(path))
            await own.run(lambda db: _check_integrity(db, "backup"))

    async def scrub(self) -> None:
        """Clears every copy of deleted rows from the files. Writers carry on."""
        async with workers.stream(partial(scrubbing.scrub, self.path), in_process=True) as steps:
            async for _ in steps:
                pass


@asynccontextmanager
async def open_database(folder: Path) -> AsyncIterator[Database]:
    """Opens the database in the data folder, after creating or migrating it if need be."""
    path = folder / FILE_NAME
    with _explained_folder_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its other files this one's permissions.
        if not path.exists():
            path.touch(mode=0o600)
    await asyncio.to_thread(_migrate, path)
    async with open_thread(path) as writer, open_thread(path) as reader:
        yield Database(path, reader, writer)


def require_database(folder: Path) -> None:
    """Raises `StorageError` unless the data folder has a database already."""
    path = folder / FILE_NAME
    with _explained_folder_errors(folder):
        if not path.is_file() or path.stat().st_size == 0:
            raise StorageError(
                "There is no database in {folder}. Set STARLING_DATA_DIR to the data folder.",
                folder=str(folder),
            )


@contextmanager
def _explained_folder_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            "The data folder {folder} can't be used: {cause}. Set STARLING_DATA_DIR to another.",
            folder=str(folder),
            cause=error.strerror or "",
        ) from None


def _migrate(path: Path) -> None:
    with connect(path) as db:
        schema.migrate(db)


def _check_integrity(db: Connection, schema_name: str = "main") -> None:
    if db.execute(f"PRAGMA {schema_name}.integrity_check(1)").fetchall() != [("ok",)]:
        raise DamagedDatabaseError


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
