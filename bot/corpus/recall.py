"""The few stored phrases that bear on a message."""

import json

from rapidfuzz.fuzz import ratio

from bot.corpus import index, phrases
from bot.corpus.database import Db
from bot.records import Pair, Phrase


def same_source(db: Db, chat: int, pair: Pair, text: str, limit: int = 32) -> list[Phrase]:
    """Phrases whose source may be this text in any case and spacing, newest first."""
    return phrases.select(
        db,
        chat,
        "AND source_key = ? AND +direction = ? ORDER BY id DESC LIMIT ?",
        phrases.source_key(text),
        phrases.direction(pair),
        limit,
    )


def nearest(db: Db, chat: int, pair: Pair, text: str, limit: int = 8) -> list[Phrase]:
    """Phrases with a source like this text, most alike first."""
    direction = phrases.direction(pair)
    ids = index.shortlist(db, chat, direction, text, 2 * limit)
    found = phrases.select(
        db,
        chat,
        "AND +direction = ? AND id IN (SELECT value FROM json_each(?))",
        direction,
        json.dumps(ids),
    )
    found.sort(key=lambda phrase: (ratio(text, phrase.source), phrase.id), reverse=True)
    return found[:limit]


def recent(db: Db, chat: int, pair: Pair, limit: int) -> list[Phrase]:
    """The chat's latest phrases, newest first."""
    return phrases.select(
        db, chat, "AND direction = ? ORDER BY id DESC LIMIT ?", phrases.direction(pair), limit
    )
