"""The SQL that remembers deleted rules and rewrites by hash, so that they aren't learned again."""

from collections.abc import Iterable

from bot.storage.database import Connection


def add(db: Connection, chat: int, digest: int, phrases: Iterable[int]) -> None:
    """Remembers a deletion for as long as one of the phrases that it was learned from remains."""
    rows = [(chat, digest, phrase) for phrase in phrases]
    db.executemany("INSERT OR IGNORE INTO deleted_rules VALUES (?, ?, ?)", rows)


def contains(db: Connection, chat: int, digest: int) -> bool:
    query = "SELECT 1 FROM deleted_rules WHERE chat = ? AND digest = ?"
    return db.execute(query, (chat, digest)).fetchone() is not None
