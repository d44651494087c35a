"""The SQL that tracks up to which imported phrase the rules have been learned."""

from bot.memory.store import phrases
from bot.records import Phrase
from bot.storage.database import Connection

# However short a phrase is, learning from it takes about as long as from this much more text.
OVERHEAD_BYTES = 40


def new_phrases(db: Connection, chat: int, direction: str, max_bytes: int) -> list[Phrase]:
    """Returns about `max_bytes` of the phrases not yet learned from, newest first."""
    rows = db.execute(
        f"""
        SELECT {phrases.COLUMNS} FROM phrases WHERE chat = ?1 AND direction = ?2
        AND NOT EXISTS (SELECT 1 FROM rules WHERE rules.phrase = phrases.id)
        AND id > coalesce((SELECT phrase FROM studied WHERE chat = ?1 AND direction = ?2), 0)
        ORDER BY id DESC
        """,
        (chat, direction),
    )
    found = []
    total_bytes = 0
    for phrase in map(phrases.from_columns, rows):
        found.append(phrase)
        total_bytes += len(phrase.source.encode()) + len(phrase.target.encode()) + OVERHEAD_BYTES
        if total_bytes > max_bytes:
            break
    return found


def advance(db: Connection, chat: int, direction: str, phrase: int) -> None:
    """Records that no imported phrase up to this id is new any more, if the chat still exists."""
    db.execute(
        "INSERT OR REPLACE INTO studied SELECT id, ?, ? FROM chats WHERE id = ?",
        (direction, phrase, chat),
    )
