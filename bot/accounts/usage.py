"""Counts the characters sent to each engine, in the database that all processes share."""

from bot.accounts.store import usage as store
from bot.storage.database import Database


class Ledger:
    """The characters taken from each engine's budget in each month, such as `2027-01`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def reserve(self, engine: str, month: str, wanted: int, limit: int) -> int:
        """Takes as many of the wanted characters as stay within the limit, and returns how many."""
        return await self._database.write(store.reserve, engine, month, wanted, limit)

    async def release(self, engine: str, month: str, unused: int) -> None:
        """Gives back characters that were reserved and never sent."""
        await self._database.write(store.release, engine, month, unused)
