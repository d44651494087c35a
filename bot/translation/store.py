"""The SQL for offers, which are kept for a week so that their buttons work."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.notes import Note, PluralNote
from bot.records import Offer, Pair, Request, Row, Term
from bot.storage.database import Connection

KEPT_SECONDS = 7 * 24 * 3600

_SELECT = "SELECT id, user, message, request, rows FROM offers"


def _note_as_list(note: Note) -> list[object]:
    if isinstance(note, PluralNote):
        return [note.template, note.values, note.plural]
    return [note.template, note.values]


_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_note_as_list).encode


def add(
    db: Connection, chat: int, user: int, message: int | None, request: Request, rows: Sequence[Row]
) -> Offer:
    asked = [request.text, request.pair, request.formality, request.terms, request.verbatim]
    shown = [
        [row.text, row.labels, row.stars, row.problems, row.reasons, row.figures, row.doubt]
        for row in rows
    ]
    cursor = db.execute(
        "INSERT INTO offers (chat, user, message, created, request, rows) VALUES (?,?,?,?,?,?)",
        (chat, user, message, time.time(), _to_json(asked), _to_json(shown)),
    )
    return Offer(cursor.lastrowid or 0, user, message, request, tuple(rows))


def get(db: Connection, chat: int, offer_id: int) -> Offer | None:
    found = db.execute(f"{_SELECT} WHERE chat = ? AND id = ?", (chat, offer_id)).fetchone()
    return _offer(*found) if found else None


def latest(db: Connection, chat: int) -> Offer | None:
    found = db.execute(f"{_SELECT} WHERE chat = ? ORDER BY id DESC LIMIT 1", (chat,)).fetchone()
    return _offer(*found) if found else None


def delete_for_message(db: Connection, chat: int, message: int) -> None:
    db.execute("DELETE FROM offers WHERE chat = ? AND message = ?", (chat, message))


def delete_for_chat(db: Connection, chat: int) -> None:
    db.execute("DELETE FROM offers WHERE chat = ?", (chat,))


def delete_expired(db: Connection, now: float, limit: int) -> int:
    """Deletes the expired among the `limit` oldest offers, and returns how many they were."""
    return db.execute(
        """
        DELETE FROM offers WHERE created < ?
        AND id IN (SELECT id FROM offers ORDER BY id LIMIT ?)
        """,
        (now - KEPT_SECONDS, limit),
    ).rowcount


def _offer(offer_id: int, user: int, message: int | None, asked: str, shown: str) -> Offer:
    text, pair, formality, terms, verbatim = json.loads(asked)
    request = Request(text, Pair(*pair), formality, tuple(map(Term._make, terms)), tuple(verbatim))
    return Offer(offer_id, user, message, request, tuple(_row(*row) for row in json.loads(shown)))


def _row(
    text: str,
    labels: list[str],
    stars: int,
    problems: Sequence[Any],
    reasons: Sequence[Any],
    figures: Sequence[Any] = (),
    doubt: Any = None,
) -> Row:
    """Returns the row that `add` stored. One from format 1 has no figures and no doubt."""
    return replace(
        Row.from_labels(text, labels),
        stars=stars,
        problems=tuple(map(_note, problems)),
        reasons=tuple(map(_note, reasons)),
        figures=tuple(map(_note, figures)),
        doubt=_note(doubt) if doubt else None,
    )


def _note(stored: Any) -> Note:
    template, values, *plural = stored
    if plural:
        return PluralNote(template, plural[0], **values)
    return Note(template, **values)
