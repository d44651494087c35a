"""Erases a member's data or a whole chat's, so that its text is in none of the database's files."""

import asyncio
import time

from bot.errors import StarlingError
from bot.memory import bulk_changes
from bot.memory.learners import Learners
from bot.memory.store import erasure as store
from bot.storage.database import Database

READER_WAIT_SECONDS = 60
# A vacuum holds every chat's writes, so however often people ask, it gets a fifth of the time.
PAUSE_PER_SECOND_VACUUMED = 4


class Eraser:
    """Deletes offers and phrases with all that they taught, then rewrites the files."""

    def __init__(self, database: Database, learners: Learners) -> None:
        self._database = database
        self._learners = learners
        self._vacuum_lock = asyncio.Lock()

    async def erase(self, chat: int, user: int | None) -> None:
        """Erases one user's data in the chat or, without a user, all but the chat's preferences."""
        database = self._database
        async with bulk_changes.chat_lock(database, chat):
            while await database.write_batch(store.delete_offers, chat, user):
                pass
            if user is None:
                await bulk_changes.delete_phrases(database, chat, "chat", chat)
                await database.write_durably(store.delete_chat, chat)
            else:
                pairs = await database.scan(store.pairs_of, chat, user)
                await bulk_changes.delete_phrases(database, chat, "user", user)
                await self._learners.relearn(chat, pairs)
        await self._rewrite_word_index()
        await self._vacuum()
        await self._truncate_log()

    async def _rewrite_word_index(self) -> None:
        more = await self._database.write_batch(store.merge_word_index, first=True)
        while more:
            more = await self._database.write_batch(store.merge_word_index, first=False)

    async def _vacuum(self) -> None:
        # `secure_delete` clears a row where it is, but not where it was before its page was split.
        await self._vacuum_lock.acquire()
        started = time.monotonic()
        try:
            await self._database.vacuum()
        finally:
            pause = PAUSE_PER_SECOND_VACUUMED * (time.monotonic() - started)
            asyncio.get_running_loop().call_later(pause, self._vacuum_lock.release)

    async def _truncate_log(self) -> None:
        deadline = time.monotonic() + READER_WAIT_SECONDS
        while not await self._database.truncate_log():
            if time.monotonic() > deadline:
                raise StarlingError(
                    "It is deleted, but a copy stays on disk while the database is being read. "
                    "Ask again later."
                )
            await asyncio.sleep(0.2)
