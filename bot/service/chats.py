"""Finding a chat, and changing its preferences."""

from typing import Any

from bot.corpus import chats
from bot.corpus.database import Database
from bot.records import Chat


async def get(database: Database, name: str, title: str = "") -> Chat:
    """The chat of that name, new if need be."""
    chat = await database.read(chats.find, name)
    if chat and title in ("", chat.title):
        return chat
    return await database.write(chats.ensure, name, title)


async def find(database: Database, name: str) -> Chat | None:
    return await database.read(chats.find, name)


async def change(database: Database, chat: Chat, **changes: Any) -> Chat:
    """Takes fields of `Preferences`."""
    return await database.write(chats.change, chat.name, **changes)
