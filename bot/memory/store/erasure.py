"""The SQL that deletes a chat's or a member's data, in batches that keep each write short."""

import json
from typing import Literal

from bot.memory.store import word_index
from bot.records import Pair
from bot.storage.database import Connection

BATCH = 300
_MERGED_PAGES = 100

Column = Literal["chat", "user", "import"]


def next_phrases(
    db: Connection, chat: int, column: Column, value: int, after: int
) -> list[tuple[int, str]]:
    """Returns the id and index entry of the next phrases with that value, hidden ones too."""
    rows = db.execute(
        f"""
        SELECT id, direction, source FROM stored_phrases INDEXED BY phrases_by_age
        WHERE chat = ? AND {column} = ? AND id > ? ORDER BY id LIMIT ?
        """,
        (chat, value, after, BATCH),
    )
    return [
        (phrase, word_index.entry(chat, direction, source)) for phrase, direction, source in rows
    ]


def delete_phrases(db: Connection, chat: int, entries: list[tuple[int, str]]) -> None:
    deleted = db.execute(
        """
        DELETE FROM stored_phrases WHERE chat = ? AND id IN (SELECT value FROM json_each(?))
        RETURNING id
        """,
        (chat, json.dumps([phrase for phrase, _ in entries])),
    )
    # One may have been undone since it was read, and removing it twice would corrupt the index.
    gone = {phrase for (phrase,) in deleted}
    word_index.remove(db, (entry for entry in entries if entry[0] in gone))


def pairs_of(db: Connection, chat: int, user: int) -> list[Pair]:
    """Returns a language pair for each direction in which the user has phrases."""
    rows = db.execute(
        """
        SELECT source_language, target_language FROM stored_phrases WHERE chat = ? AND user = ?
        GROUP BY direction
        """,
        (chat, user),
    )
    return [Pair(*row) for row in rows]


def delete_offers(db: Connection, chat: int, user: int | None) -> int:
    """Deletes a batch of the user's offers, or of anyone's, and returns how many they were."""
    return db.execute(
        """
        DELETE FROM offers WHERE id IN (
            SELECT id FROM offers WHERE chat = ? AND user = coalesce(?, user) LIMIT ?
        )
        """,
        (chat, user, BATCH),
    ).rowcount


def delete_chat(db: Connection, chat: int) -> None:
    """Deletes all of a chat but its name and preferences."""
    # Other tables follow the chat by cascade, but the word index would not.
    while entries := next_phrases(db, chat, "chat", chat, 0):
        delete_phrases(db, chat, entries)
    kept = db.execute("DELETE FROM chats WHERE id = ? RETURNING id, name, preferences", (chat,))
    # Losing "local engines only" would send the next message to a third party.
    db.executemany("INSERT INTO chats (id, name, preferences) VALUES (?, ?, ?)", kept.fetchall())


def merge_word_index(db: Connection, first: bool) -> bool:
    """Takes one step in rewriting the word index, which until then only marks entries as deleted.

    Returns whether more steps are needed.
    """
    before = db.total_changes
    # A negative number starts a merge of all of the index; a positive one continues it.
    pages = -_MERGED_PAGES if first else _MERGED_PAGES
    db.execute("INSERT INTO source_words (source_words, rank) VALUES ('merge', ?)", (pages,))
    return db.total_changes - before > 1
