"""Finds and creates chats, and changes their preferences."""

from typing import Any

from bot.accounts import preferences
from bot.accounts.store import chats as store
from bot.records import Chat
from bot.storage.database import Database


class Chats:
    """The chats of this installation, by name."""

    def __init__(self, database: Database, engines: tuple[str, ...]) -> None:
        self._database = database
        self._engines = engines

    async def find(self, name: str) -> Chat | None:
        return await self._database.read(store.find, name)

    async def get(self, name: str, title: str = "") -> Chat:
        """Returns the chat of that name, after creating it or updating its title if need be."""
        chat = await self.find(name)
        if chat and title in ("", chat.title):
            return chat
        return await self._database.write(store.ensure, name, title)

    async def change(self, chat: Chat, **changes: Any) -> Chat:
        """Sets the given fields of the chat's `Preferences`, and returns the changed chat."""
        return await self._database.write(store.change, chat.name, **changes)

    async def change_formality(self, chat: Chat, typed: str) -> Chat:
        """Sets the formality that the user typed, such as `formal` or `du`."""
        return await self.change(chat, formality=preferences.parse_formality(typed))

    async def change_engines(self, chat: Chat, typed: str) -> Chat:
        """Makes the change that the user typed, such as `off google`, `pin deepl` or `local`."""
        changes = preferences.parse_engine_change(typed, chat.preferences, self._engines)
        return await self.change(chat, **changes)
