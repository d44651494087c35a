"""Tells everything that learns from phrases when a chat's corpus changes."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Protocol

from bot.memory.store import upgrades
from bot.memory.store.phrases import direction_key
from bot.records import Pair, Phrase
from bot.storage.database import Connection, Database

# An import of more phrases has taken long enough, and can only be sampled anyway.
LARGE_IMPORT_PHRASES = 50_000
LARGE_IMPORT_EFFORT = 0.45


class Learner(Protocol):
    """Something that is derived from a chat's phrases, such as taste, rules or the lexicon."""

    def learn(self, db: Connection, chat: int, pick: Phrase, /) -> None:
        """Learns from a pick, in the transaction that stored it."""

    def unlearn(self, db: Connection, chat: int, phrase: Phrase, /) -> None:
        """Forgets what a phrase taught, in the transaction that removed it."""

    async def relearn(
        self, database: Database, chat: int, direction: str, effort: float, /
    ) -> None:
        """Catches up after an import or an erasure, with that share of the usual work."""


class Learners:
    """All learners. A pick, an undo, an import and an erasure each go through here."""

    def __init__(self, database: Database, learners: Sequence[Learner]) -> None:
        self._database = database
        self._learners = learners

    def learn(self, db: Connection, chat: int, pick: Phrase) -> None:
        for learner in self._learners:
            learner.learn(db, chat, pick)

    def unlearn(self, db: Connection, chat: int, phrase: Phrase) -> None:
        for learner in self._learners:
            learner.unlearn(db, chat, phrase)

    async def catch_up(self) -> None:
        """Learns anew from the corpora that an upgrade of the database has marked."""
        for chat, direction in await self._database.read(upgrades.pending):
            for learner in self._learners:
                await learner.relearn(self._database, chat, direction, 1)
            await self._database.write(upgrades.finish, chat, direction)

    async def relearn(self, chat: int, pairs: Iterable[Pair], added: int = 0) -> None:
        """Updates each learner after many phrases in those language pairs were added or erased."""
        database, learners = self._database, self._learners
        for direction in dict.fromkeys(map(direction_key, pairs)):
            if added > LARGE_IMPORT_PHRASES:
                for learner in learners:  # one after the other, for a lower peak of memory
                    await learner.relearn(database, chat, direction, LARGE_IMPORT_EFFORT)
            else:
                await asyncio.gather(
                    *(learner.relearn(database, chat, direction, 1) for learner in learners)
                )
