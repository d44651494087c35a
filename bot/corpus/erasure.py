"""Deleting in short batches, and clearing what deleted rows leave in the files."""

import json
from typing import Literal

from bot.corpus import index
from bot.corpus.database import LOCK_WAIT_SECONDS, Db
from bot.records import Pair

BATCH = 300
_MERGED_PAGES = 100

Column = Literal["chat", "user", "import"]


def next_phrases(
    db: Db, chat: int, column: Column, value: int, after: int
) -> list[tuple[int, str]]:
    """The next batch of phrases with that value, hidden or not, each with its index entry."""
    rows = db.execute(
        f"""
        SELECT id, direction, source FROM stored_phrases INDEXED BY phrases_by_age
        WHERE chat = ? AND {column} = ? AND id > ? ORDER BY id LIMIT ?
        """,
        (chat, value, after, BATCH),
    )
    return [(phrase, index.entry(chat, direction, source)) for phrase, direction, source in rows]


def delete_phrases(db: Db, chat: int, entries: list[tuple[int, str]]) -> None:
    deleted = db.execute(
        """
        DELETE FROM stored_phrases WHERE chat = ? AND id IN (SELECT value FROM json_each(?))
        RETURNING id
        """,
        (chat, json.dumps([phrase for phrase, _ in entries])),
    )
    # One may have been undone since it was read, and removing it twice would corrupt the index.
    gone = {phrase for (phrase,) in deleted}
    index.remove(db, (entry for entry in entries if entry[0] in gone))


def pairs_of(db: Db, chat: int, user: int) -> list[Pair]:
    """One pair for each direction in which the user has phrases."""
    rows = db.execute(
        """
        SELECT source_language, target_language FROM stored_phrases WHERE chat = ? AND user = ?
        GROUP BY direction
        """,
        (chat, user),
    )
    return [Pair(*row) for row in rows]


def delete_offers(db: Db, chat: int, user: int | None) -> int:
    """Deletes a batch, and says how many that was."""
    return db.execute(
        """
        DELETE FROM offers WHERE id IN (
            SELECT id FROM offers WHERE chat = ? AND user = coalesce(?, user) LIMIT ?
        )
        """,
        (chat, user, BATCH),
    ).rowcount


def delete_chat(db: Db, chat: int) -> None:
    """All but its settings. Other tables follow by cascade, but the index would not."""
    while entries := next_phrases(db, chat, "chat", chat, 0):
        delete_phrases(db, chat, entries)
    kept = db.execute("DELETE FROM chats WHERE id = ? RETURNING id, name, preferences", (chat,))
    # Losing "local engines only" would send the next message to a third party.
    db.executemany("INSERT INTO chats (id, name, preferences) VALUES (?, ?, ?)", kept.fetchall())


def merge_index(db: Db, first: bool) -> bool:
    """One step of rewriting the index, which until then only marks an entry as deleted.

    Says whether more are needed.
    """
    before = db.total_changes
    pages = -_MERGED_PAGES if first else _MERGED_PAGES
    db.execute("INSERT INTO source_words (source_words, rank) VALUES ('merge', ?)", (pages,))
    return db.total_changes - before > 1


def rewrite(db: Db) -> None:
    """`secure_delete` clears a row where it is, but not where it was before its page was split."""
    db.execute("VACUUM")


def empty_log(db: Db) -> bool:
    """Empties the write-ahead log, with its old pages, unless someone is reading from it."""
    # While this waits for a reader, nobody can write.
    db.execute("PRAGMA busy_timeout = 20")
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}")
