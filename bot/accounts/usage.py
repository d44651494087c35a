"""Counts the characters sent to each engine, in the database that all processes share."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass

from bot.accounts.store import usage as store
from bot.notes import Note
from bot.storage.database import Database

WARNING_SHARE = 0.8  # of a budget


@dataclass(frozen=True, slots=True)
class Usage:
    """The characters that one engine was sent in this month, and its budget if it has one."""

    engine: str
    sent: int
    budget: int | None

    @property
    def left(self) -> int | None:
        return None if self.budget is None else max(0, self.budget - self.sent)

    @property
    def is_running_out(self) -> bool:
        if not self.budget:
            return False
        return self.sent >= WARNING_SHARE * self.budget

    @property
    def summary(self) -> Note:
        if self.budget is None or self.left is None:
            return Note(
                "{engine} – characters sent this month: {sent}. No limit.",
                engine=self.engine,
                sent=self.sent,
            )
        return Note(
            "{engine} – characters sent this month: {sent}. Left: {left} of {budget}.",
            engine=self.engine,
            sent=self.sent,
            left=self.left,
            budget=self.budget,
        )


class Ledger:
    """The characters reserved for and sent to each engine in each month, such as `2027-01`.

    Those sent are counted in memory until the next sync, so that a message waits for no write.
    """

    def __init__(self, database: Database) -> None:
        self.budgets: dict[str, int | None] = {}  # each engine that is switched on adds its own
        self.has_unsaved = asyncio.Event()
        self._database = database
        self._saved: dict[tuple[str, str], int] = {}  # by engine and month, as of the last sync
        self._unsaved: Counter[tuple[str, str]] = Counter()
        self._sync_lock = asyncio.Lock()

    async def reserve(self, engine: str, month: str, wanted: int, limit: int) -> int:
        """Takes as many of the wanted characters as stay within the limit, and returns how many."""
        return await self._database.write(store.reserve, engine, month, wanted, limit)

    async def release(self, engine: str, month: str, unused: int) -> None:
        """Gives back characters that were reserved and never sent."""
        await self._database.write(store.release, engine, month, unused)

    def record(self, engine: str, characters: int) -> None:
        """Counts characters that were sent to the engine."""
        self._unsaved[engine, this_month()] += characters
        self.has_unsaved.set()

    def usage(self, engine: str) -> Usage:
        """Returns the engine's usage, which includes other processes' as of the last sync."""
        key = (engine, this_month())
        return Usage(engine, self._saved.get(key, 0) + self._unsaved[key], self.budgets[engine])

    async def current_usage(self) -> list[Usage]:
        """Returns each engine's usage by all processes."""
        # Shielded, since a write that goes on after a cancellation would later be repeated.
        await asyncio.shield(self._sync())
        return [self.usage(engine) for engine in self.budgets]

    async def claim_warning(self, usage: Usage) -> bool:
        """Returns True only once for an engine's budget in a month, across restarts too."""
        arguments = (usage.engine, this_month(), usage.budget)
        return await self._database.write(store.claim_warning, *arguments)

    async def _sync(self) -> None:
        """Saves this process's counts, and reads the totals."""
        async with self._sync_lock:
            self.has_unsaved.clear()
            saving = self._unsaved.copy()
            if saving:
                self._saved = await self._database.write(store.add_sent, saving, this_month())
                self._unsaved -= saving
            else:
                self._saved = await self._database.read(store.sent, this_month())


def this_month() -> str:
    return time.strftime("%Y-%m", time.gmtime())
