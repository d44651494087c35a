"""The few stored phrases that bear on a message."""

import json
from collections.abc import Sequence
from functools import partial

from rapidfuzz.fuzz import ratio

from bot.corpus import index, phrases
from bot.corpus.database import Db
from bot.records import Pair, Phrase, Request

SAME_SOURCES = 8
COMPARED_LETTERS = 300


def same_source(db: Db, chat: int, pair: Pair, text: str, limit: int) -> list[Phrase]:
    """Phrases whose source may be this text in any case and spacing, newest first."""
    return _same_source(db, chat, pair, text, limit, "")


def remembered(db: Db, chat: int, user: int, request: Request) -> list[Phrase]:
    """Like `same_source`, but no number of other picks hides the user's own, or an import."""
    newest = partial(_same_source, db, chat, request.pair, request.text, SAME_SOURCES)
    found = newest("")
    if len(found) == SAME_SOURCES:
        own = "AND origin != 'import' AND user = ? AND formality = ?"
        found += newest(own, user, request.formality)
        found += newest(f"{own} AND source = ?", user, request.formality, request.text)
        found += newest("AND origin = 'import'")
    return sorted({p.id: p for p in found}.values(), key=lambda phrase: phrase.id, reverse=True)


def nearest(db: Db, chat: int, pair: Pair, text: str, limit: int = 5) -> list[Phrase]:
    """Phrases with a source like this text, most alike first, without the rows that lost."""
    direction = phrases.direction(pair)
    found = db.execute(
        """
        SELECT source_language, target_language, source, target, origin, user, formality,
               NULL, created, id
        FROM phrases WHERE +chat = ? AND +direction = ? AND id IN (SELECT value FROM json_each(?))
        """,
        (chat, direction, json.dumps(index.shortlist(db, chat, direction, text, 2 * limit))),
    ).fetchall()
    found.sort(key=lambda row: (likeness(text, row[2]), row[-1]), reverse=True)
    return [phrases.from_row(row) for row in found[:limit]]


def likeness(one: str, other: str) -> float:
    """From 0 to 1."""
    return ratio(one[:COMPARED_LETTERS], other[:COMPARED_LETTERS]) / 100


def by_id(db: Db, chat: int, ids: Sequence[int]) -> list[Phrase]:
    return phrases.select(db, chat, "AND id IN (SELECT value FROM json_each(?))", json.dumps(ids))


def _same_source(
    db: Db, chat: int, pair: Pair, text: str, limit: int, condition: str, *values: object
) -> list[Phrase]:
    clauses = f"AND source_key = ? AND +direction = ? {condition} ORDER BY id DESC LIMIT ?"
    key, direction = phrases.source_key(text), phrases.direction(pair)
    return phrases.select(db, chat, clauses, key, direction, *values, limit)
