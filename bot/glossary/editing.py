"""Looking after a chat's glossary."""

from dataclasses import dataclass

from bot.errors import StarlingError
from bot.glossary import store as glossary
from bot.glossary.store import Entry
from bot.records import Chat, Pair, Term
from bot.storage.database import Connection, Database

__all__ = ["Entry", "Glossary", "Page"]

PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    number: int  # from 0
    pages: int
    total: int


class Glossary:
    """Adds, lists and removes the entries of a chat's glossary."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, chat: Chat, pair: Pair, source: str, target: str) -> Entry:
        """Adds a term, or gives it a new target. It holds in the other direction too."""
        return await self._database.write_durably(glossary.add, chat.id, pair, Term(source, target))

    async def keep(self, chat: Chat, word: str) -> Entry:
        """Adds a word that is translated into no language."""
        return await self._database.write_durably(glossary.add, chat.id, None, Term(word, word))

    async def page(self, chat: Chat, number: int = 0) -> Page:
        """That page, or the nearest that exists."""

        def read(db: Connection) -> Page:
            total = glossary.count(db, chat.id)
            pages = max(1, -(-total // PAGE_SIZE))
            shown = max(0, min(number, pages - 1))
            return Page(
                glossary.listed(db, chat.id, shown * PAGE_SIZE, PAGE_SIZE), shown, pages, total
            )

        return await self._database.read(read)

    async def remove(self, chat: Chat, entry: int) -> Entry | None:
        """The entry with that id, or None if this chat has none, as after a second tap."""
        return await self._database.write_durably(glossary.remove, chat.id, entry)

    async def remove_word(self, chat: Chat, word: str) -> list[Entry]:
        if removed := await self._database.write_durably(glossary.remove_word, chat.id, word):
            return removed
        raise StarlingError(
            "“{term}” is not in the glossary.", term=word[: glossary.MAX_CHARACTERS]
        )
