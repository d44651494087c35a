"""A chat's stored pairs. Everything that Starling learns is derived from these."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from bot.corpus import index
from bot.corpus.database import Db
from bot.records import Pair, Phrase, Row
from bot.text.languages import base, variety
from bot.text.words import squeeze

COLUMNS = """
    source_language, target_language, source, target, origin, user, formality, shown, created, id
"""

# A row's values and its entry in the index: all that can be worked out before taking the writer.
Prepared = tuple[tuple[Any, ...], str]

PREPARED_COLUMNS = """
    source_key, target, source, source_language, target_language, origin, user, formality, created,
    direction, shown
"""


def direction(pair: Pair) -> str:
    """Phrases are recalled from any variety of the source, but only for their own target."""
    return f"{base(pair.source)}>{variety(pair.target)}"


def source_key(source: str) -> int:
    return zlib.crc32(squeeze(source).casefold().encode())


def prepare(chat: int, phrase: Phrase) -> Prepared:
    way = direction(phrase.pair)
    shown = [[row.text, row.engines] for row in phrase.shown]
    values = (
        *(source_key(phrase.source), phrase.target, phrase.source, *phrase.pair),
        *(phrase.origin, phrase.user, phrase.formality, phrase.created, way),
        json.dumps(shown, ensure_ascii=False) if shown else None,
    )
    return values, index.entry(chat, way, phrase.source)


def add(db: Db, chat: int, phrase: Phrase, offer: int | None = None) -> None:
    """Stores the phrase and gives it its id."""
    values, entry = prepare(chat, phrase)
    cursor = db.execute(
        f"""
        INSERT INTO stored_phrases (chat, offer, {PREPARED_COLUMNS})
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        (chat, offer, *values),
    )
    phrase.id = cursor.lastrowid or 0
    index.add(db, [(phrase.id, entry)])


def remove(db: Db, chat: int, phrase: Phrase) -> None:
    db.execute("DELETE FROM stored_phrases WHERE chat = ? AND id = ?", (chat, phrase.id))
    index.remove(db, [(phrase.id, index.entry(chat, direction(phrase.pair), phrase.source))])


def get(db: Db, chat: int, phrase: int) -> Phrase | None:
    return next(iter(select(db, chat, "AND id = ?", phrase)), None)


def picked_from(db: Db, chat: int, offers: Sequence[int]) -> list[Phrase]:
    return select(
        db,
        chat,
        "AND id IN (SELECT id FROM stored_phrases WHERE offer IN (SELECT value FROM json_each(?)))",
        json.dumps(offers),
    )


def select(db: Db, chat: int, clauses: str, *values: object) -> list[Phrase]:
    """The chat's phrases that match `clauses`, which go on from `WHERE chat = ?`."""
    rows = db.execute(f"SELECT {COLUMNS} FROM phrases WHERE chat = ? {clauses}", (chat, *values))
    return [from_row(row) for row in rows]


def from_row(row: Sequence[Any]) -> Phrase:
    """Takes the values of `COLUMNS`."""
    shown = tuple(Row(text, tuple(names)) for text, names in json.loads(row[7])) if row[7] else ()
    return Phrase(Pair(row[0], row[1]), row[2], row[3], row[4], row[5], row[6], shown, *row[8:])
