"""A chat's phrases, a page at a time."""

from bot.corpus import browsing
from bot.corpus.database import Database
from bot.records import Chat, Phrase


async def page(
    database: Database, chat: Chat, query: str, before: int | None, size: int
) -> list[Phrase]:
    """Newest first. For the next page, pass the last phrase's id as `before`."""
    return await database.scan(browsing.page, chat.id, query, before, size)
