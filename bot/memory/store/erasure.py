"""The SQL that deletes a chat's or a member's data, in batches that keep each write short."""

import json

from bot.memory.store import word_index
from bot.memory.store.traces import IS_MEMBERS
from bot.records import Pair
from bot.storage.database import Connection

BATCH_PHRASES = 300
BATCH_CHARACTERS = 50_000
BATCH_OFFERS = 50
_MERGED_PAGES = 100


def next_phrases(
    db: Connection, chat: int, after: int = 0, user: int | None = None, import_id: int | None = None
) -> list[tuple[int, str]]:
    """Returns the id and index entry of the next phrases, hidden ones too.

    `user` limits them to a member's, and `import_id` to an import's.
    """
    rows = db.execute(
        f"""
        SELECT id, direction, source, length(target) FROM stored_phrases INDEXED BY phrases_by_age
        WHERE chat = :chat AND id > :after
        AND (:user IS NULL OR {IS_MEMBERS}) AND (:import IS NULL OR import = :import)
        ORDER BY id LIMIT {BATCH_PHRASES}
        """,
        {"chat": chat, "after": after, "user": user, "import": import_id},
    )
    batch = []
    characters = 0
    for phrase, direction, source, target_length in rows:
        batch.append((phrase, word_index.entry(chat, direction, source)))
        characters += len(source) + target_length
        if characters > BATCH_CHARACTERS:
            break
    return batch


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


def pairs_of(db: Connection, chat: int) -> list[Pair]:
    """Returns a language pair for each direction in which the chat has phrases."""
    rows = db.execute(
        """
        SELECT source_language, target_language FROM stored_phrases
        WHERE id IN (SELECT min(id) FROM stored_phrases WHERE chat = ? GROUP BY direction)
        """,
        (chat,),
    )
    return [Pair(*row) for row in rows]


def count_in_all_chats(db: Connection) -> int:
    (phrases,) = db.execute("SELECT count(*) FROM stored_phrases").fetchone()
    return int(phrases)


def has_more_than(db: Connection, chat: int, count: int) -> bool:
    """Whether the chat has more than that many phrases and offers, without counting them all."""
    query = """
        SELECT 1 FROM stored_phrases WHERE chat = ?1 UNION ALL SELECT 1 FROM offers WHERE chat = ?1
        LIMIT 1 OFFSET ?2
    """
    return db.execute(query, (chat, count)).fetchone() is not None


def delete_offers(db: Connection, chat: int, user: int | None) -> int:
    """Deletes a batch of the user's offers, or of anyone's, and returns how many they were."""
    return db.execute(
        """
        DELETE FROM offers WHERE id IN (
            SELECT id FROM offers WHERE chat = ? AND user = coalesce(?, user) LIMIT ?
        )
        """,
        (chat, user, BATCH_OFFERS),
    ).rowcount


def delete_chat(db: Connection, chat: int) -> None:
    """Deletes all of a chat but its name and preferences."""
    # Other tables follow the chat by cascade, but the word index would not.
    while entries := next_phrases(db, chat):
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
