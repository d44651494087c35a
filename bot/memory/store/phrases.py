"""The SQL that adds, removes and reads single phrases."""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.memory.store import word_index
from bot.records import Formality, Offer, Origin, Pair, Phrase, Row
from bot.storage.database import Connection
from bot.text.languages import base, variety
from bot.text.words import normalise_spacing

COLUMNS = """
    source_language, target_language, source, target, origin, user, formality, shown, created, id
"""


class Values(NamedTuple):
    """A phrase's columns in the table `stored_phrases`."""

    source_key: int
    direction: str
    source_language: str
    target_language: str
    source: str
    target: str
    origin: Origin
    user: int
    formality: Formality
    shown: str | None
    created: float


class Prepared(NamedTuple):
    """A phrase that is ready to insert. Preparing it needs no connection, and so no lock."""

    values: Values
    index_entry: str


VALUE_COLUMNS = ", ".join(Values._fields)
VALUE_PLACEHOLDERS = ", ".join("?" for _ in Values._fields)


def direction_key(pair: Pair) -> str:
    """Returns the key that a pair's phrases are looked up by, such as `en>pt-BR`.

    Any variety of the source language finds a phrase, but only its own variety of the target.
    """
    return f"{base(pair.source)}>{variety(pair.target)}"


def source_key(source: str) -> int:
    """Returns a hash of a source text that ignores its case and spacing."""
    return zlib.crc32(normalise_spacing(source).casefold().encode())


def prepare(chat: int, phrase: Phrase) -> Prepared:
    direction = direction_key(phrase.pair)
    shown = [[row.text, row.labels] for row in phrase.shown]
    values = Values(
        source_key(phrase.source),
        direction,
        phrase.pair.source,
        phrase.pair.target,
        phrase.source,
        phrase.target,
        phrase.origin,
        phrase.user,
        phrase.formality,
        json.dumps(shown, ensure_ascii=False) if shown else None,
        phrase.created,
    )
    return Prepared(values, word_index.entry(chat, direction, phrase.source))


def add(db: Connection, chat: int, phrase: Phrase, offer: int | None = None) -> None:
    """Stores the phrase and sets its id. `offer` is the one that it was picked from."""
    values, index_entry = prepare(chat, phrase)
    cursor = db.execute(
        f"""
        INSERT INTO stored_phrases (chat, offer, {VALUE_COLUMNS})
        VALUES (?, ?, {VALUE_PLACEHOLDERS})
        """,
        (chat, offer, *values),
    )
    phrase.id = cursor.lastrowid or 0
    word_index.add(db, [(phrase.id, index_entry)])


def remove(db: Connection, chat: int, phrase: Phrase) -> None:
    db.execute("DELETE FROM stored_phrases WHERE chat = ? AND id = ?", (chat, phrase.id))
    index_entry = word_index.entry(chat, direction_key(phrase.pair), phrase.source)
    word_index.remove(db, [(phrase.id, index_entry)])


def get(db: Connection, chat: int, phrase_id: int) -> Phrase | None:
    found = select(db, chat, "AND id = ?", phrase_id)
    return found[0] if found else None


def get_many(db: Connection, chat: int, ids: Sequence[int]) -> list[Phrase]:
    """Returns those of the phrases that the chat has, oldest first."""
    clauses = "AND id IN (SELECT value FROM json_each(?)) ORDER BY id"
    return select(db, chat, clauses, json.dumps(list(ids)))


def picks_for_message(db: Connection, chat: int, offer: Offer) -> list[Phrase]:
    """Returns the picks from the offer, and from every other offer for the same message."""
    clauses = """
        AND id IN (SELECT id FROM stored_phrases WHERE offer IN (
            SELECT ? UNION SELECT id FROM offers WHERE chat = ? AND message = ?
        ))
    """
    return select(db, chat, clauses, offer.id, chat, offer.message)


def select(db: Connection, chat: int, clauses: str, *values: object) -> list[Phrase]:
    """Returns the chat's phrases that match `clauses`, which go on from `WHERE chat = ?`."""
    rows = db.execute(f"SELECT {COLUMNS} FROM phrases WHERE chat = ? {clauses}", (chat, *values))
    return [from_columns(row) for row in rows]


def from_columns(columns: Sequence[Any]) -> Phrase:
    """Returns the phrase for a result of `SELECT {COLUMNS}`."""
    source_tag, target_tag, source, target, origin, user, formality, shown, created, id = columns
    rows = tuple(Row.from_labels(*row) for row in json.loads(shown)) if shown else ()
    pair = Pair(source_tag, target_tag)
    return Phrase(pair, source, target, origin, user, formality, rows, created, id)
