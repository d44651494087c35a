"""Each user's taste, and the picks that it is made from."""

from typing import NamedTuple

from bot.corpus.database import Db


class Whose(NamedTuple):
    chat: int
    direction: str
    user: int


class Stored(NamedTuple):
    version: str
    leaning: float
    changed: bool
    picks: bytes
    registers: bytes
    lasting: bytes
    recent: bytes
    latest: bytes


_WHOSE = "chat = ? AND direction = ? AND user = ?"


def get(db: Db, whose: Whose) -> Stored | None:
    columns = ", ".join(Stored._fields)
    row = db.execute(f"SELECT {columns} FROM tastes WHERE {_WHOSE}", whose).fetchone()
    return Stored(*row) if row else None


def put(db: Db, whose: Whose, taste: Stored) -> None:
    db.execute("REPLACE INTO tastes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*whose, *taste))


def delete(db: Db, whose: Whose) -> None:
    db.execute(f"DELETE FROM tastes WHERE {_WHOSE}", whose)


def everyone(db: Db, chat: int, direction: str) -> list[Whose]:
    """All who have picks or a taste."""
    users = db.execute(
        """
        SELECT DISTINCT user FROM stored_phrases INDEXED BY picks_of_user
        WHERE chat = :chat AND direction = :direction AND origin != 'import'
        UNION SELECT user FROM tastes WHERE chat = :chat AND direction = :direction
        """,
        {"chat": chat, "direction": direction},
    )
    return [Whose(chat, direction, user) for (user,) in users]


def latest_picks(db: Db, whose: Whose, limit: int) -> list[int]:
    """Phrase ids, newest first."""
    found = db.execute(
        f"SELECT id FROM phrases WHERE {_WHOSE} AND origin != 'import' ORDER BY id DESC LIMIT ?",
        (*whose, limit),
    )
    return [pick for (pick,) in found]
