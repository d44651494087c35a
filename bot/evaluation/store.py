"""The SQL that draws a sample from a chat's corpus."""

from collections import Counter

from bot.memory.store import phrases
from bot.records import Chat, Pair, Phrase
from bot.storage.database import Connection


def phrases_by_pair(db: Connection, chat: Chat) -> Counter[Pair]:
    """Returns how many phrases the chat has in each language pair."""
    query = """
        SELECT source_language, target_language, count(*) FROM phrases
        WHERE chat = ? GROUP BY direction
    """
    rows = db.execute(query, (chat.id,))
    return Counter({Pair(source, target): count for source, target, count in rows})


def sample(db: Connection, chat: Chat, pair: Pair, size: int) -> list[Phrase]:
    """Returns the latest phrase for each of the sources that have the lowest hashes.

    The picks of members who have opted out are left out.
    """
    clauses = """
        AND id IN (
            SELECT max(id) FROM phrases WHERE chat = ? AND direction = ?
            AND user NOT IN (SELECT user FROM opt_outs WHERE telegram_chat = ?)
            GROUP BY source_key ORDER BY source_key LIMIT ?
        )
        ORDER BY source_key
    """
    direction = phrases.direction_key(pair)
    return phrases.select(db, chat.id, clauses, chat.id, direction, chat.name, size)
