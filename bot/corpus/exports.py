"""A chat's phrases in bulk, read in short steps so that a slow reader holds no snapshot."""

import json
from array import array
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from sqlite3 import connect

from bot.corpus import phrases
from bot.corpus.database import LOCK_WAIT_SECONDS, Db
from bot.records import Pair, Phrase

BATCH = 1000


def opened(path: Path) -> closing[Db]:
    """A connection for a worker, whose steps may run on any thread."""
    return closing(connect(path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False))


def exceeds(db: Db, chat: int, count: int) -> bool:
    query = "SELECT 1 FROM stored_phrases WHERE chat = ? LIMIT 1 OFFSET ?"
    return db.execute(query, (chat, count)).fetchone() is not None


def pairs(db: Db, chat: int) -> list[Pair]:
    query = "SELECT DISTINCT source_language, target_language FROM phrases WHERE chat = ?"
    return [Pair(*row) for row in db.execute(query, (chat,))]


def ids(db: Db, chat: int, only: list[Pair] | None, start: float, end: float) -> Sequence[int]:
    """What the chat holds now, oldest first, at eight bytes a phrase."""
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
    return array("q", (phrase for (phrase,) in rows))


def batches(db: Db, chat: int, chosen: Sequence[int]) -> Iterator[list[Phrase]]:
    for start in range(0, len(chosen), BATCH):
        yield phrases.select(
            db,
            chat,
            "AND id IN (SELECT value FROM json_each(?)) ORDER BY id",
            json.dumps(list(chosen[start : start + BATCH])),
        )
