"""Keeps Telegram's updates from their arrival until they have been handled."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.storage.database import Connection, Database

# An update as Telegram sent it: JSON that has not been validated.
RawUpdate = dict[str, Any]

# Telegram redelivers an update for a day, and may reuse its id after an idle week.
IDS_KEPT_SECONDS = 2 * 24 * 3600
EXPIRY_BATCH = 500


@dataclass
class UnfinishedUpdate:
    """An update that was stored, but not finished before the bot stopped."""

    id: int
    update: RawUpdate
    crashes: int  # the deaths of the process that count against it
    started: float  # when the last run resumed it, or 0 if that run didn't or was stopped cleanly


class UpdateStore:
    """The unfinished updates, and the ids of finished ones, by which a redelivery is known."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, updates: Iterable[RawUpdate]) -> list[RawUpdate]:
        """Stores the updates, and returns those that are not redeliveries."""

        def insert_all(db: Connection) -> list[RawUpdate]:
            return [update for update in updates if _insert_if_new(db, update)]

        return await self._database.write(insert_all)

    async def unfinished(self) -> list[UnfinishedUpdate]:
        """Returns the unfinished updates in the order of their arrival."""
        query = """
            SELECT id, body, crashes, started FROM updates WHERE body IS NOT NULL ORDER BY arrival
        """
        rows = await self._database.read(lambda db: db.execute(query).fetchall())
        return [
            UnfinishedUpdate(update_id, json.loads(body), crashes, started)
            for update_id, body, crashes, started in rows
        ]

    async def save_crashes(self, updates: Iterable[UnfinishedUpdate]) -> None:
        """Stores each update's count of crashes, and that it is not running."""
        change = "UPDATE updates SET crashes = ?, started = 0 WHERE id = ?"
        values = [(update.crashes, update.id) for update in updates]
        await self._database.write(lambda db: db.executemany(change, values).rowcount)

    async def mark_started(self, update_id: int) -> None:
        change = "UPDATE updates SET started = ? WHERE id = ?"
        await self._database.write(lambda db: db.execute(change, (time.time(), update_id)).rowcount)

    async def mark_all_stopped(self) -> None:
        change = "UPDATE updates SET started = 0 WHERE body IS NOT NULL"
        await self._database.write(lambda db: db.execute(change).rowcount)

    async def finish(self, update_ids: Iterable[int]) -> None:
        """Deletes the updates' content, and keeps their ids."""
        change = "UPDATE updates SET body = NULL, crashes = 0, started = 0 WHERE id = ?"
        values = [(update_id,) for update_id in update_ids]
        await self._database.write(lambda db: db.executemany(change, values).rowcount)

    async def delete_expired(self) -> None:
        while await self._database.write(_delete_expired_batch):
            pass


def _insert_if_new(db: Connection, update: RawUpdate) -> bool:
    now = time.time()
    cursor = db.execute(
        """
        INSERT INTO updates (id, received, body) VALUES (?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET received = excluded.received, body = excluded.body
        WHERE body IS NULL AND received < ?
        """,
        (update["update_id"], now, json.dumps(update), now - IDS_KEPT_SECONDS),
    )
    return cursor.rowcount > 0


def _delete_expired_batch(db: Connection) -> int:
    return db.execute(
        """
        DELETE FROM updates WHERE received < ? AND arrival IN
        (SELECT arrival FROM updates WHERE body IS NULL ORDER BY arrival LIMIT ?)
        """,
        (time.time() - IDS_KEPT_SECONDS, EXPIRY_BATCH),
    ).rowcount
