"""What each user has made of the engines' words, and the rewrites that follow from it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from bot.rules.store import rules
from bot.storage.database import Connection

MAX_IN_USE = 300  # for one message; those made most often

_IN_SCOPE = "chat = ? AND direction = ? AND user = ? AND formality = ?"


class Scope(NamedTuple):
    chat: int
    direction: str
    user: int
    formality: str


def in_use(db: Connection, scope: Scope) -> dict[str, str]:
    return dict(
        db.execute(
            f"""
            SELECT old, new FROM rewrites WHERE {_IN_SCOPE} AND new IS NOT NULL
            ORDER BY made DESC, old DESC LIMIT ?
            """,
            (*scope, MAX_IN_USE),
        )
    )


def record(db: Connection, scope: Scope, phrase: int, outcomes: Mapping[str, str | None]) -> None:
    """Notes the changes, and what became of any words that the user has changed before."""
    db.executemany(
        "INSERT OR IGNORE INTO rewrites (chat, direction, user, formality, old) VALUES (?,?,?,?,?)",
        [(*scope, old) for old, new in outcomes.items() if new not in (old, None)],
    )
    known = db.execute(
        f"""
        SELECT id, old FROM rewrites
        WHERE {_IN_SCOPE} AND old IN (SELECT value FROM json_each(?))
        """,
        (*scope, json.dumps(list(outcomes))),
    ).fetchall()
    db.executemany(
        "INSERT OR IGNORE INTO edits VALUES (?, ?, ?)",
        [(rewrite, phrase, outcomes[old]) for rewrite, old in known],
    )
    db.executemany("UPDATE rewrites SET made = NULL WHERE id = ?", [row[:1] for row in known])


def uncounted(db: Connection, chat: int, limit: int) -> list[tuple[int, str]]:
    """Id and old words of the rewrites whose edits have changed."""
    return db.execute(
        "SELECT id, old FROM rewrites INDEXED BY rewrites_to_count"
        " WHERE chat = ? AND made IS NULL LIMIT ?",
        (chat, limit),
    ).fetchall()


def latest_outcomes(db: Connection, rewrite: int, limit: int) -> list[str | None]:
    query = "SELECT new FROM edits WHERE rewrite = ? ORDER BY phrase DESC LIMIT ?"
    return [new for (new,) in db.execute(query, (rewrite, limit))]


def settle(
    db: Connection, chat: int, rewrite: int, new: str | None, made: int, chances: int
) -> None:
    if new is not None and rules.is_banned(db, chat, _digest(db, rewrite, new)):
        new = None
    db.execute(
        "UPDATE rewrites SET new = ?, made = ?, chances = ? WHERE id = ?",
        (new, made, chances, rewrite),
    )


def listed(db: Connection, chat: int) -> list[rules.Listed]:
    rows = db.execute(
        """
        SELECT id, direction, old, new, made, chances FROM rewrites
        WHERE chat = ? AND new IS NOT NULL ORDER BY made DESC, id DESC
        """,
        (chat,),
    )
    return [rules.Listed(*row) for row in rows]


def delete(db: Connection, chat: int, rewrite: int) -> bool:
    found = db.execute(
        "SELECT new FROM rewrites WHERE chat = ? AND id = ? AND new IS NOT NULL", (chat, rewrite)
    ).fetchone()
    if found:
        edits = db.execute(
            "SELECT phrase FROM edits WHERE rewrite = ? AND new = ?", (rewrite, *found)
        )
        rules.ban(db, chat, _digest(db, rewrite, found[0]), [phrase for (phrase,) in edits])
        db.execute("UPDATE rewrites SET new = NULL WHERE id = ?", (rewrite,))
    return bool(found)


def _digest(db: Connection, rewrite: int, new: str) -> int:
    query = "SELECT direction, user, formality, old FROM rewrites WHERE id = ?"
    return rules.digest(*map(str, db.execute(query, (rewrite,)).fetchone()), new)
