"""An engine's characters for the month, taken from the shared ledger a block at a time."""

import asyncio
import time
from typing import Protocol

from bot.engines.faults import Cause, Fault
from bot.errors import StarlingError

DEFAULT_CHARACTERS = 500_000  # DeepL's free allowance
MAX_BLOCK = 50_000
BLOCKS = 250  # a killed process forfeits the rest of one block
RECHECK_SECONDS = 60  # another process may give characters back


class Ledger(Protocol):
    """Characters taken, by engine and month (`2027-01`), over all processes."""

    async def reserve(self, engine: str, month: str, wanted: int, limit: int) -> int:
        """Takes as many of `wanted` as stay within `limit`, and says how many."""

    async def release(self, engine: str, month: str, unused: int) -> None: ...


class Budget:
    def __init__(self, engine: str, limit: int, ledger: Ledger) -> None:
        self._engine = engine
        self._limit = limit
        self._ledger = ledger
        self._month = _this_month()
        self._held = 0
        self._dry_until = 0.0
        self._refused = False
        self._reserving = asyncio.Lock()

    @property
    def is_spent(self) -> bool:
        return self._refused and self._month == _this_month()

    async def spend(self, characters: int) -> None:
        """Counts the characters before they are sent, so a crash never hides a cost."""
        if (month := _this_month()) != self._month:
            self._month, self._held, self._dry_until = month, 0, 0
        if self._held < characters:
            async with self._reserving:
                await self._reserve(characters)
        self._refused = self._held < characters
        if self._refused:
            raise Fault(Cause.BUDGET)
        self._held -= characters

    def refund(self, characters: int) -> None:
        self._held += characters

    async def close(self) -> None:
        unused, self._held = self._held, 0
        if unused:
            await self._ledger.release(self._engine, self._month, unused)

    async def _reserve(self, characters: int) -> None:
        # Other messages go on spending what is held while the ledger is asked.
        while self._held < characters and time.monotonic() >= self._dry_until:
            wanted = max(characters, min(self._limit // BLOCKS, MAX_BLOCK))
            try:
                granted = await self._ledger.reserve(self._engine, self._month, wanted, self._limit)
            except StarlingError:
                raise Fault(Cause.STORAGE) from None
            self._held += granted
            if granted < wanted:
                self._dry_until = time.monotonic() + RECHECK_SECONDS


def _this_month() -> str:
    return time.strftime("%Y-%m", time.gmtime())
