"""What imports and erasures share: a lock for each chat, and deleting phrases in batches."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from filelock import FileLock, Timeout

from bot.memory.store import erasure, imports
from bot.storage.connections import explained_errors
from bot.storage.database import Database

_RETRY_SECONDS = 0.1


@asynccontextmanager
async def chat_lock(database: Database, chat: int) -> AsyncIterator[None]:
    """Waits until no process imports into or erases the chat, and keeps others out meanwhile.

    It first rolls back any import that a crash left unfinished.
    """
    lock = _lock_file(database, chat)
    while not _try_to_acquire(lock):
        await asyncio.sleep(_RETRY_SECONDS)
    try:
        await roll_back_import(database, chat)
        yield
    finally:
        lock.release()


async def roll_back_crashed_imports(database: Database) -> None:
    """Rolls back every unfinished import whose process has died, and so freed the chat's lock."""
    for chat in await database.read(imports.unfinished):
        lock = _lock_file(database, chat)
        if _try_to_acquire(lock):
            try:
                await roll_back_import(database, chat)
            finally:
                lock.release()


async def roll_back_import(database: Database, chat: int) -> None:
    """Deletes the phrases of the chat's unfinished import, if it has one."""
    unfinished = await database.read(imports.unfinished)
    if chat in unfinished:
        await delete_phrases(database, chat, import_id=unfinished[chat])
        await database.write(imports.end, chat)


async def delete_phrases(
    database: Database, chat: int, *, user: int | None = None, import_id: int | None = None
) -> None:
    """Deletes a member's phrases, an import's, or else all of the chat's, a batch at a time."""
    last_id = deleted = 0
    indexed = await database.scan(erasure.count_in_all_chats)
    while batch := await database.scan(erasure.next_phrases, chat, last_id, user, import_id):
        await database.write_batch(erasure.delete_phrases, chat, batch)
        last_id, _ = batch[-1]
        deleted += len(batch)
        # A step of a merge ends when it has written enough, so it is long if little is left.
        if deleted > indexed / 2:
            await merge_word_index(database)
            indexed, deleted = indexed - deleted, 0


async def merge_word_index(database: Database) -> None:
    """Rewrites the word index without its deleted entries, in short steps."""
    more = await database.write_batch(erasure.merge_word_index, first=True)
    while more:
        more = await database.write_batch(erasure.merge_word_index, first=False)


def _lock_file(database: Database, chat: int) -> FileLock:
    # The system frees a file lock when its process dies, so no import has to be presumed dead.
    return FileLock(database.path.with_name("locks") / str(chat), mode=0o600, thread_local=False)


def _try_to_acquire(lock: FileLock) -> bool:
    with explained_errors():
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
    return True
