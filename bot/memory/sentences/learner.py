"""Indexes the sentences of each phrase that has several.

Only the sources are indexed. A sentence's translation is found when a message first needs it, so
an import never waits for the meaning model.
"""

import asyncio
from collections.abc import Iterable

from bot.memory.sentences import keys, store
from bot.memory.store.phrases import direction_key
from bot.records import Phrase
from bot.storage.database import Connection, Database
from bot.text import passages

PHRASES_PER_WRITE = 250


def learn(db: Connection, chat: int, pick: Phrase) -> None:
    store.add(db, chat, _entries(direction_key(pick.pair), [(pick.id, pick.source)]))


def unlearn(db: Connection, chat: int, phrase: Phrase) -> None:
    """Does nothing: the database has deleted the phrase's entries by cascade."""


async def relearn(database: Database, chat: int, direction: str, effort: float) -> None:
    """Indexes all phrases that were imported since the last time, however many they are."""
    while sources := await database.read(store.next_sources, chat, direction, PHRASES_PER_WRITE):
        entries = await asyncio.to_thread(_entries, direction, sources)
        last_phrase, _ = sources[-1]
        await database.write_batch(_add_and_advance, chat, direction, entries, last_phrase)


def _entries(direction: str, sources: Iterable[tuple[int, str]]) -> list[tuple[int, int]]:
    """Returns the key and the phrase's id for each sentence of the sources that have several."""
    language, _, _ = direction.partition(">")
    entries = []
    for phrase, source in sources:
        sentences = passages.split(source, language)
        if len(sentences) > 1:
            entries += [
                (key, phrase) for each in sentences for key in keys.of_sentence(direction, each)
            ]
    return entries


def _add_and_advance(
    db: Connection, chat: int, direction: str, entries: list[tuple[int, int]], last_phrase: int
) -> None:
    store.add(db, chat, entries)
    store.advance(db, chat, direction, last_phrase)
