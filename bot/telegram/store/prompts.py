"""Keeps the open prompts, with which the bot asks a user for their own wording."""

import time
from typing import NamedTuple

from bot.records import Chat
from bot.storage.database import Database
from bot.translation.store import KEPT_SECONDS


class Prompt(NamedTuple):
    """A message of the bot's that asks one user for their own wording in place of an offer's."""

    message: int
    user: int
    offer: int
    created: float


class PromptStore:
    """The prompts that have been neither answered nor cancelled."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, chat: Chat, prompt: Prompt) -> None:
        await self._write("INSERT OR REPLACE INTO prompts VALUES (?, ?, ?, ?, ?)", chat.id, *prompt)

    async def for_user(self, chat: Chat, user: int) -> list[Prompt]:
        query = "SELECT message, user, offer, created FROM prompts WHERE chat = ? AND user = ?"
        rows = await self._database.read(lambda db: db.execute(query, (chat.id, user)).fetchall())
        return [Prompt(*row) for row in rows]

    async def delete(self, chat: Chat, message: int) -> None:
        await self._write("DELETE FROM prompts WHERE chat = ? AND message = ?", chat.id, message)

    async def erase_member(self, chat: Chat, user: int) -> None:
        await self._write("DELETE FROM prompts WHERE chat = ? AND user = ?", chat.id, user)

    async def delete_all(self, chat: Chat) -> None:
        await self._write("DELETE FROM prompts WHERE chat = ?", chat.id)

    async def delete_expired(self) -> None:
        await self._write("DELETE FROM prompts WHERE created < ?", time.time() - KEPT_SECONDS)

    async def _write(self, change: str, *values: float) -> None:
        await self._database.write(lambda db: db.execute(change, values).rowcount)
