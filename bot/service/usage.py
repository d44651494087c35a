"""The engines' ledger of monthly budgets, kept in the database."""

from bot.corpus import usage
from bot.corpus.database import Database


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def reserve(self, engine: str, month: str, wanted: int, limit: int) -> int:
        return await self._database.write(usage.reserve, engine, month, wanted, limit)

    async def release(self, engine: str, month: str, unused: int) -> None:
        await self._database.write(usage.release, engine, month, unused)
