"""The SQL behind a corpus's statistics."""

from bot.accounts.store import chats
from bot.memory.store import phrases
from bot.records import Chat, Phrase
from bot.storage.database import Connection


def corpus_sizes(db: Connection) -> list[tuple[Chat, int]]:
    """Returns each chat that has phrases, with their number, largest first."""
    rows = db.execute(
        """
        SELECT name, size FROM (SELECT chat, count(*) AS size FROM phrases GROUP BY chat)
        JOIN chats ON chats.id = chat ORDER BY size DESC, name
        """
    )
    return [(chat, size) for name, size in rows.fetchall() if (chat := chats.find(db, name))]


def phrases_and_picks(db: Connection, chat: int) -> tuple[int, int]:
    """Returns how many phrases the chat has, and how many of them are picks."""
    query = (
        "SELECT count(*), count(*) FILTER (WHERE origin != 'import') FROM phrases WHERE chat = ?"
    )
    total, picks = db.execute(query, (chat,)).fetchone()
    return total, picks


def latest_picks(db: Connection, chat: int, limit: int) -> list[Phrase]:
    """Returns the chat's latest picks in any language pair, newest first."""
    return phrases.select(db, chat, "AND origin != 'import' ORDER BY id DESC LIMIT ?", limit)
