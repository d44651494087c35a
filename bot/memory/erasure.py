"""Erases a member's data or a whole chat's, so that its text is in none of the database's files."""

from functools import partial

from bot.memory import bulk_changes, traces
from bot.memory.learners import Learners
from bot.memory.store import erasure as store
from bot.memory.store import traces as trace_store
from bot.storage import workers
from bot.storage.database import Database


class Eraser:
    """Deletes offers and phrases with all that they taught, then clears them from the files."""

    def __init__(self, database: Database, learners: Learners) -> None:
        self._database = database
        self._learners = learners

    async def erase(self, chat: int, user: int | None) -> None:
        """Erases one user's data in the chat or, without a user, all but the chat's preferences."""
        database = self._database
        async with bulk_changes.chat_lock(database, chat):
            while await database.write_batch(store.delete_offers, chat, user):
                pass
            if user is None:
                await bulk_changes.delete_phrases(database, chat)
                await database.write_durably(store.delete_chat, chat)
            else:
                await self._erase_member(chat, user)
        await bulk_changes.merge_word_index(database)
        await database.scrub()

    async def _erase_member(self, chat: int, user: int) -> None:
        database = self._database
        # All of the chat's, since an earlier attempt may have failed before it could relearn.
        pairs = await database.scan(store.pairs_of, chat)
        # The member's phrases go last, because the traces are recognised by them. Someone may
        # pick from an offer just before it is deleted, so the search is repeated.
        while await self._delete_traces(chat, user):
            pass
        await bulk_changes.delete_phrases(database, chat, user=user)
        await database.write_durably(trace_store.delete_removed_fragments, chat, user)
        await self._learners.relearn(chat, pairs)

    async def _delete_traces(self, chat: int, user: int) -> bool:
        """Takes the member's wording out of others' data, and returns whether it found any."""
        database = self._database
        job = partial(traces.find, database.path, chat, user)
        is_large = await database.read(store.has_more_than, chat, workers.PHRASES_WORTH_A_PROCESS)
        async with workers.stream(job, in_process=is_large) as results:
            all_found = [found async for found in results]
        for found in all_found:
            for offer in found.offers:
                await database.write_batch(trace_store.delete_offer, offer)
            for pick in found.chosen_in:
                await database.write_batch(trace_store.delete_pick, chat, pick)
            for pick in found.shown_in:
                await database.write_batch(trace_store.update_shown, chat, pick)
        return bool(all_found)
