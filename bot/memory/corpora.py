"""Lets users look into their corpus: search, statistics and a chart."""

import asyncio

from bot.memory import statistics
from bot.memory.statistics import Statistics
from bot.memory.store import counts, search
from bot.records import Chat, Phrase
from bot.storage.database import Connection, Database

PICKS_IN_STATISTICS = 5000
PICKS_IN_ENGINE_SHARES = 200


class Corpora:
    """Reads the chats' corpora, and changes nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def sizes(self) -> list[tuple[Chat, int]]:
        """Returns each chat that has phrases, with their number, largest first."""
        return await self._database.scan(counts.corpus_sizes)

    async def search(self, chat: Chat, query: str, before: int | None, limit: int) -> list[Phrase]:
        """Returns the newest phrases that hold the query, in any case. An empty one finds all.

        For the next page, pass the last phrase's id as `before`.
        """
        return await self._database.scan(search.page, chat.id, query, before, limit)

    async def statistics(self, chat: Chat) -> Statistics:
        return await self._database.scan(_statistics, chat.id)

    async def engine_shares(self, chat: Chat) -> dict[str, float]:
        """Returns each engine's share of the chat's last few picks, which is quick."""
        picks = await self._database.read(counts.latest_picks, chat.id, PICKS_IN_ENGINE_SHARES)
        return statistics.engine_shares(picks)

    @staticmethod
    async def chart(figures: Statistics) -> bytes:
        """Returns a PNG image of the engines' shares and of first-row use over time."""
        from bot.memory import chart  # Pillow is slow to load, and only /stats needs it

        return await asyncio.to_thread(chart.draw, figures)


def _statistics(db: Connection, chat: int) -> Statistics:
    phrases, picks = counts.phrases_and_picks(db, chat)
    return statistics.summarise(phrases, picks, counts.latest_picks(db, chat, PICKS_IN_STATISTICS))
