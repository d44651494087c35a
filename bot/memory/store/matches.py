"""The SQL that finds a message's exact and near matches among the stored phrases."""

import json
from functools import partial

from rapidfuzz.fuzz import ratio

from bot.memory.store import phrases, word_index
from bot.records import NearMatch, Pair, Phrase, Request
from bot.storage.database import Connection

MAX_SAME_SOURCE = 8
MAX_NEAR_MATCHES = 5
COMPARED_CHARACTERS = 300


def same_source(db: Connection, chat: int, pair: Pair, text: str, limit: int) -> list[Phrase]:
    """Returns the newest phrases whose source may be this text in any case and spacing."""
    return _same_source(db, chat, pair, text, limit, "")


def same_source_for_user(db: Connection, chat: int, user: int, request: Request) -> list[Phrase]:
    """Returns the newest phrases whose source may be the request's text, newest first.

    However many picks others have made for it, the user's own and imported ones are among them.
    """
    newest = partial(_same_source, db, chat, request.pair, request.text, MAX_SAME_SOURCE)
    found = newest("")
    if len(found) == MAX_SAME_SOURCE:
        own = "AND origin != 'import' AND user = ? AND formality = ?"
        found += newest(own, user, request.formality)
        found += newest(f"{own} AND source = ?", user, request.formality, request.text)
        found += newest("AND origin = 'import'")
    by_id = {phrase.id: phrase for phrase in found}
    return sorted(by_id.values(), key=lambda phrase: phrase.id, reverse=True)


def nearest(db: Connection, chat: int, pair: Pair, text: str) -> list[NearMatch]:
    """Returns the few phrases whose source is most like the text, most similar first."""
    direction = phrases.direction_key(pair)
    shortlist = word_index.search(db, chat, direction, text, 2 * MAX_NEAR_MATCHES)
    # A unary plus keeps SQLite from using that column's index in place of the ids.
    rows = db.execute(
        """
        SELECT source_language, target_language, source, target, origin, user, formality,
               NULL, created, id
        FROM phrases WHERE +chat = ? AND +direction = ? AND id IN (SELECT value FROM json_each(?))
        """,
        (chat, direction, json.dumps(shortlist)),
    ).fetchall()
    found = [
        NearMatch(phrase, _similarity(text, phrase.source))
        for phrase in map(phrases.from_columns, rows)
    ]
    found.sort(key=lambda match: (match.similarity, match.phrase.id), reverse=True)
    return found[:MAX_NEAR_MATCHES]


def _similarity(one: str, other: str) -> float:
    return ratio(one[:COMPARED_CHARACTERS], other[:COMPARED_CHARACTERS]) / 100


def _same_source(
    db: Connection, chat: int, pair: Pair, text: str, limit: int, condition: str, *values: object
) -> list[Phrase]:
    clauses = f"AND source_key = ? AND +direction = ? {condition} ORDER BY id DESC LIMIT ?"
    key, direction = phrases.source_key(text), phrases.direction_key(pair)
    return phrases.select(db, chat, clauses, key, direction, *values, limit)
