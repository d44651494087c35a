"""Limits the characters that are sent to an engine in a calendar month."""

import asyncio
import time

from bot.accounts.usage import Ledger, this_month
from bot.engines.faults import Cause, Fault
from bot.errors import StarlingError

DEFAULT_CHARACTERS = 500_000  # DeepL's free allowance
# Blocks are small because a killed process loses what is left of its block.
BLOCKS_PER_BUDGET = 250
MAX_BLOCK_CHARACTERS = 50_000
# An exhausted ledger is asked again after this, since another process may give characters back.
RECHECK_SECONDS = 60


class Budget:
    """One process's access to an engine's monthly characters.

    It reserves them from the shared ledger in blocks, so that most messages cost no write.
    """

    def __init__(self, engine: str, limit: int, ledger: Ledger) -> None:
        self._engine = engine
        self.limit = limit
        self._ledger = ledger
        self._block_size = min(limit // BLOCKS_PER_BUDGET, MAX_BLOCK_CHARACTERS)
        self._month = this_month()
        self._reserved = 0
        self._recheck_at = 0.0
        self._refused_last = False
        self._ledger_lock = asyncio.Lock()

    @property
    def is_spent(self) -> bool:
        """Whether the latest attempt to spend in this month was refused."""
        return self._refused_last and self._month == this_month()

    async def spend(self, characters: int) -> None:
        """Counts the characters, or raises a Fault if too few are left.

        Call it before sending them, so that a crash never hides a cost.
        """
        month = this_month()
        if month != self._month:
            self._month = month
            self._reserved = 0
            self._recheck_at = 0
        if self._reserved < characters:
            async with self._ledger_lock:
                await self._reserve(characters)
        self._refused_last = self._reserved < characters
        if self._refused_last:
            raise Fault(Cause.BUDGET)
        self._reserved -= characters

    def refund(self, characters: int) -> None:
        """Takes back characters that the service did not charge for."""
        self._reserved += characters

    async def release_unused(self) -> None:
        """Gives the reserved characters back to the ledger."""
        unused = self._reserved
        self._reserved = 0
        if unused:
            await self._ledger.release(self._engine, self._month, unused)

    async def _reserve(self, characters: int) -> None:
        # This is a loop because other messages go on spending while the ledger is asked.
        while self._reserved < characters and time.monotonic() >= self._recheck_at:
            wanted = max(characters, self._block_size)
            try:
                granted = await self._ledger.reserve(self._engine, self._month, wanted, self.limit)
            except StarlingError:
                raise Fault(Cause.STORAGE) from None
            self._reserved += granted
            if granted < wanted:
                self._recheck_at = time.monotonic() + RECHECK_SECONDS
