"""Erases a member's data, or a chat's, from the database's files."""

import asyncio
import time
from weakref import WeakKeyDictionary

from bot.corpus import erasure
from bot.corpus.database import Database
from bot.notes import StarlingError
from bot.records import Chat
from bot.service import apart, bulk, picks

READER_WAIT_SECONDS = 60
# A rewrite holds every chat's writes, so however often people ask, it gets a fifth of the time.
REST_PER_REWRITE = 4

_rewriting: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()


async def forget(database: Database, chat: Chat, user: int | None) -> None:
    """Erases the user's phrases and messages and what they taught; with None, the whole chat."""
    async with bulk.alone(database, chat.id):
        while await apart.write(database, erasure.delete_offers, chat.id, user):
            pass
        if user is None:
            await bulk.delete(database, chat.id, "chat", chat.id)
            await database.write_durably(erasure.delete_chat, chat.id)
        else:
            pairs = await database.scan(erasure.pairs_of, chat.id, user)
            await bulk.delete(database, chat.id, "user", user)
            for pair in pairs:
                await picks.relearn(database, chat, pair)
    await _purge(database)


async def _purge(database: Database) -> None:
    more = await apart.write(database, erasure.merge_index, first=True)
    while more:
        more = await apart.write(database, erasure.merge_index, first=False)
    await _rewrite(database)
    deadline = time.monotonic() + READER_WAIT_SECONDS
    while not await database.maintain(erasure.empty_log):
        if time.monotonic() > deadline:
            raise StarlingError(
                "It is deleted, but a copy stays on disk while the database is being read. "
                "Ask again later."
            )
        await asyncio.sleep(0.2)


async def _rewrite(database: Database) -> None:
    turn = _rewriting.setdefault(database, asyncio.Lock())
    await turn.acquire()
    started = time.monotonic()
    try:
        await database.maintain(erasure.rewrite)
    finally:
        rest = REST_PER_REWRITE * (time.monotonic() - started)
        asyncio.get_running_loop().call_later(rest, turn.release)
