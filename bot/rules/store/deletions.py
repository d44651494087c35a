"""The SQL that remembers deleted rules and rewrites by hash, so that they aren't learned again."""

import json
from collections.abc import Collection, Iterable

from bot.storage.database import Connection


def add(db: Connection, chat: int, digest: int, phrases: Iterable[int]) -> None:
    """Remembers a deletion for as long as one of the phrases that it was learned from remains."""
    rows = [(chat, digest, phrase) for phrase in phrases]
    db.executemany("INSERT OR IGNORE INTO deleted_rules VALUES (?, ?, ?)", rows)


def taught_by(db: Connection, chat: int, phrases: Collection[int]) -> set[int]:
    """Returns the digests of the deleted rules that these phrases had taught."""
    if not phrases:
        return set()
    rows = db.execute(
        """
        SELECT digest FROM deleted_rules
        WHERE +chat = ? AND phrase IN (SELECT value FROM json_each(?))
        """,
        (chat, json.dumps(list(phrases))),
    )
    return {digest for (digest,) in rows}


def contains(db: Connection, chat: int, digest: int) -> bool:
    query = "SELECT 1 FROM deleted_rules WHERE chat = ? AND digest = ?"
    return db.execute(query, (chat, digest)).fetchone() is not None
