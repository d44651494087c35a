"""The SQL that reads phrases in bulk, in short steps so that a slow export holds no snapshot."""

import json
from array import array
from collections.abc import Iterator, Sequence

from bot.memory.store import phrases
from bot.records import OWNER, Pair, Phrase
from bot.storage.database import Connection

BATCH_PHRASES = 1000


def has_more_than(db: Connection, chat: int, count: int) -> bool:
    """Whether the chat has more than that many phrases, without counting them all."""
    query = "SELECT 1 FROM stored_phrases WHERE chat = ? LIMIT 1 OFFSET ?"
    return db.execute(query, (chat, count)).fetchone() is not None


def pairs(db: Connection, chat: int) -> list[Pair]:
    """Returns the language pairs in which the chat has phrases."""
    query = "SELECT DISTINCT source_language, target_language FROM phrases WHERE chat = ?"
    return [Pair(*row) for row in db.execute(query, (chat,))]


def ids(
    db: Connection, chat: int, only: list[Pair] | None, start: float, end: float
) -> Sequence[int]:
    """Returns the ids of the phrases from a span of time, oldest first, in `only` those pairs."""
    rows = db.execute(
        """
        SELECT id FROM phrases WHERE chat = :chat AND created >= :start AND created < :end
        AND (:only IS NULL
             OR source_language || ' ' || target_language IN (SELECT value FROM json_each(:only)))
        ORDER BY id
        """,
        {
            "chat": chat,
            "start": start,
            "end": end,
            "only": None if only is None else json.dumps([" ".join(pair) for pair in only]),
        },
    )
    return array("q", (phrase_id for (phrase_id,) in rows))  # eight bytes a phrase


def batches(db: Connection, chat: int, chosen: Sequence[int]) -> Iterator[list[Phrase]]:
    """Yields the phrases with the chosen ids, a batch at a time."""
    for start in range(0, len(chosen), BATCH_PHRASES):
        yield phrases.get_many(db, chat, chosen[start : start + BATCH_PHRASES])


def contributors(db: Connection, batch: list[Phrase]) -> dict[int, list[int]]:
    """Returns the phrases' contributors by phrase id, except for the chat's owner."""
    query = """
        SELECT phrase, json_group_array(user) FROM contributors
        WHERE phrase IN (SELECT value FROM json_each(?)) AND user != ? GROUP BY phrase
    """
    rows = db.execute(query, (json.dumps([phrase.id for phrase in batch]), OWNER))
    return {phrase: json.loads(users) for phrase, users in rows}


def deleted_rules(db: Connection, batch: list[Phrase]) -> dict[int, list[int]]:
    """Returns the hashes of the deleted rules that the phrases taught, by phrase id."""
    query = """
        SELECT phrase, json_group_array(digest) FROM deleted_rules
        WHERE phrase IN (SELECT value FROM json_each(?)) GROUP BY phrase
    """
    rows = db.execute(query, (json.dumps([phrase.id for phrase in batch]),))
    return {phrase: json.loads(digests) for phrase, digests in rows}
