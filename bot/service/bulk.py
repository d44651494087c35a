"""What imports and erasures share: one at a time in a chat, and deleting in batches."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from filelock import FileLock, Timeout

from bot.corpus import erasure, imports
from bot.corpus.database import Database
from bot.service import apart

_RETRY_SECONDS = 0.1


@asynccontextmanager
async def alone(database: Database, chat: int) -> AsyncIterator[None]:
    """Waits for the chat's import or erasure in any process, then clears what a crash left."""
    lock = _lock(database, chat)
    while not _acquired(lock):
        await asyncio.sleep(_RETRY_SECONDS)
    try:
        await abandon(database, chat)
        yield
    finally:
        lock.release()


async def sweep(database: Database) -> None:
    """Clears what crashed imports left hidden. One that is still running holds its lock."""
    for chat in await database.read(imports.unfinished):
        if _acquired(lock := _lock(database, chat)):
            try:
                await abandon(database, chat)
            finally:
                lock.release()


async def abandon(database: Database, chat: int) -> None:
    """Deletes the chat's unfinished import."""
    if number := (await database.read(imports.unfinished)).get(chat):
        await delete(database, chat, "import", number)
        await database.write(imports.end, chat)


async def delete(database: Database, chat: int, column: erasure.Column, value: int) -> None:
    after = 0
    while entries := await database.scan(erasure.next_phrases, chat, column, value, after):
        await apart.write(database, erasure.delete_phrases, chat, entries)
        after = entries[-1][0]


def _lock(database: Database, chat: int) -> FileLock:
    """The system frees it when its process dies, so no import has to be presumed dead."""
    return FileLock(database.path.with_name("locks") / str(chat), mode=0o600, thread_local=False)


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    return True
