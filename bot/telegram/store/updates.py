"""Telegram's updates, from their arrival until they are dealt with."""

import json
import time
from collections.abc import Iterable
from typing import Any

from bot.storage.database import Connection

Raw = dict[str, Any]

# Telegram redelivers for a day, and may reuse an id after an idle week.
REMEMBERED_SECONDS = 2 * 24 * 3600


def add(db: Connection, updates: Iterable[Raw]) -> list[Raw]:
    """Returns those that were new."""
    now = time.time()
    return [
        update
        for update in updates
        if db.execute(
            """
            INSERT INTO updates (id, received, body) VALUES (?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET received = excluded.received, body = excluded.body
            WHERE body IS NULL AND received < ?
            """,
            (update["update_id"], now, json.dumps(update), now - REMEMBERED_SECONDS),
        ).rowcount
    ]


def unfinished(db: Connection) -> list[tuple[Raw, int]]:
    """Each with the number of restarts after which it was tried."""
    rows = db.execute("SELECT body, attempts FROM updates WHERE body IS NOT NULL ORDER BY arrival")
    return [(json.loads(body), attempts) for body, attempts in rows]


def count_attempt(db: Connection, update: int) -> None:
    db.execute("UPDATE updates SET attempts = attempts + 1 WHERE id = ?", (update,))


def finish(db: Connection, update: int) -> None:
    db.execute("UPDATE updates SET body = NULL WHERE id = ?", (update,))


def expire(db: Connection, now: float, limit: int) -> int:
    return db.execute(
        """
        DELETE FROM updates WHERE received < ? AND arrival IN
        (SELECT arrival FROM updates WHERE body IS NULL ORDER BY arrival LIMIT ?)
        """,
        (now - REMEMBERED_SECONDS, limit),
    ).rowcount
