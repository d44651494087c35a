"""The SQL for the index of sentences."""

import json
from collections.abc import Iterable

from bot.memory.sentences import keys
from bot.memory.store import matches, phrases
from bot.records import Pair, Phrase
from bot.storage.database import Connection

MAX_PHRASES_PER_KEY = 4


def add(db: Connection, chat: int, entries: Iterable[tuple[int, int]]) -> None:
    """Indexes sentences, each given as its key and its phrase's id, if that is still stored."""
    db.executemany(
        f"INSERT OR IGNORE INTO sentences SELECT {chat:d}, ?, id FROM stored_phrases WHERE id = ?",
        entries,
    )


def phrases_with(db: Connection, chat: int, pair: Pair, sentence: str) -> list[Phrase]:
    """Returns the newest few phrases that may be or hold this sentence, newest first."""
    direction = phrases.direction_key(pair)
    (ids,) = db.execute(
        """
        SELECT json_group_array(json((
            SELECT json_group_array(phrase) FROM (
                SELECT phrase FROM sentences WHERE chat = ? AND key = wanted.value
                ORDER BY phrase DESC LIMIT ?
            )
        ))) FROM json_each(?) AS wanted
        """,
        (chat, MAX_PHRASES_PER_KEY, json.dumps(list(keys.of_sentence(direction, sentence)))),
    ).fetchone()
    found = matches.same_source(db, chat, pair, sentence, MAX_PHRASES_PER_KEY)
    if indexed := [phrase for by_key in json.loads(ids) for phrase in by_key]:
        found += phrases.get_many(db, chat, indexed)
    # Hashes can collide, also between directions.
    found = [phrase for phrase in found if phrases.direction_key(phrase.pair) == direction]
    return sorted(found, key=lambda phrase: phrase.id, reverse=True)


def has_phrases(db: Connection, chat: int, direction: str) -> bool:
    query = "SELECT 1 FROM stored_phrases WHERE chat = ? AND direction = ? LIMIT 1"
    return db.execute(query, (chat, direction)).fetchone() is not None


def next_sources(db: Connection, chat: int, direction: str, limit: int) -> list[tuple[int, str]]:
    """Returns the id and source of the oldest phrases that `advance` has not passed yet."""
    return db.execute(
        """
        SELECT id, source FROM phrases WHERE chat = ?1 AND direction = ?2 AND id > coalesce(
            (SELECT phrase FROM sentence_progress WHERE chat = ?1 AND direction = ?2), 0
        ) ORDER BY id LIMIT ?3
        """,
        (chat, direction, limit),
    ).fetchall()


def advance(db: Connection, chat: int, direction: str, phrase: int) -> None:
    """Records that the phrases up to this id are indexed, if the chat still exists."""
    db.execute(
        "REPLACE INTO sentence_progress SELECT id, ?, ? FROM chats WHERE id = ?",
        (direction, phrase, chat),
    )
