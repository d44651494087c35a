"""Ranked lists as they were shown, kept for a while so that their buttons work."""

import json
import time
from collections.abc import Sequence
from typing import Any

from bot.corpus.database import Db
from bot.notes import Note
from bot.records import Offer, Pair, Request, Row, Term

KEPT_SECONDS = 7 * 24 * 3600

_SELECT = "SELECT id, user, message, request, rows FROM offers"


def add(
    db: Db, chat: int, user: int, message: int | None, request: Request, rows: Sequence[Row]
) -> Offer:
    asked = [request.text, request.pair, request.formality, request.terms, request.verbatim]
    shown = [[row.text, row.engines, row.stars, row.problems, row.reasons] for row in rows]
    cursor = db.execute(
        "INSERT INTO offers (chat, user, message, created, request, rows) VALUES (?,?,?,?,?,?)",
        (chat, user, message, time.time(), _encode(asked), _encode(shown)),
    )
    return Offer(cursor.lastrowid or 0, user, message, request, tuple(rows))


def get(db: Db, chat: int, offer: int) -> Offer | None:
    row = db.execute(f"{_SELECT} WHERE chat = ? AND id = ?", (chat, offer)).fetchone()
    return _offer(*row) if row else None


def latest(db: Db, chat: int) -> Offer | None:
    row = db.execute(f"{_SELECT} WHERE chat = ? ORDER BY id DESC LIMIT 1", (chat,)).fetchone()
    return _offer(*row) if row else None


def of_message(db: Db, chat: int, message: int) -> list[Offer]:
    rows = db.execute(f"{_SELECT} WHERE chat = ? AND message = ? ORDER BY id", (chat, message))
    return [_offer(*row) for row in rows]


def withdraw(db: Db, chat: int, message: int) -> None:
    db.execute("DELETE FROM offers WHERE chat = ? AND message = ?", (chat, message))


def expire(db: Db, now: float, limit: int) -> int:
    """Deletes the expired among the `limit` oldest offers, and says how many those were."""
    return db.execute(
        """
        DELETE FROM offers WHERE created < ?
        AND id IN (SELECT id FROM offers ORDER BY id LIMIT ?)
        """,
        (now - KEPT_SECONDS, limit),
    ).rowcount


_encode = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=lambda note: [note.template, note.values]
).encode


def _notes(stored: list[Any]) -> tuple[Note, ...]:
    return tuple(Note(template, **values) for template, values in stored)


def _offer(offer: int, user: int, message: int | None, asked: str, shown: str) -> Offer:
    text, pair, formality, terms, verbatim = json.loads(asked)
    request = Request(text, Pair(*pair), formality, tuple(Term(*t) for t in terms), tuple(verbatim))
    rows = tuple(
        Row(wording, tuple(engines), stars, _notes(problems), _notes(reasons))
        for wording, engines, stars, problems, reasons in json.loads(shown)
    )
    return Offer(offer, user, message, request, rows)
