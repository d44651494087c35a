"""Counts of what chats hold."""

from bot.corpus import chats, phrases
from bot.corpus.database import Db
from bot.records import Chat, Origin, Pair, Phrase


def corpora(db: Db) -> list[tuple[Chat, int]]:
    rows = db.execute(
        """
        SELECT name, size FROM (SELECT chat, count(*) AS size FROM phrases GROUP BY chat)
        JOIN chats ON chats.id = chat ORDER BY size DESC, name
        """
    )
    return [(chat, size) for name, size in rows.fetchall() if (chat := chats.find(db, name))]


def sizes(db: Db, chat: int) -> list[tuple[Pair, Origin, int]]:
    rows = db.execute(
        """
        SELECT source_language, target_language, origin, count(*) FROM phrases WHERE chat = ?
        GROUP BY 1, 2, 3
        """,
        (chat,),
    )
    return [(Pair(source, target), origin, count) for source, target, origin, count in rows]


def latest_picks(db: Db, chat: int, limit: int) -> list[Phrase]:
    """Newest first."""
    return phrases.select(db, chat, "AND origin != 'import' ORDER BY id DESC LIMIT ?", limit)
