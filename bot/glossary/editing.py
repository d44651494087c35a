"""Lets users add, list and remove the entries of a chat's glossary."""

import math
from dataclasses import dataclass

from bot.glossary import entries, store
from bot.glossary.store import Entry
from bot.records import Chat, Pair, Term
from bot.storage.database import Connection, Database

PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Page:
    """One page of a glossary, in alphabetical order."""

    entries: list[Entry]
    number: int  # from 0
    pages: int
    total: int  # the entries on all pages


class Glossary:
    """Adds, lists and removes the entries of a chat's glossary."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, chat: Chat, pair: Pair, source: str, target: str) -> Entry:
        """Adds a term, or gives it a new target. It holds in the other direction too."""
        return await self._database.write_durably(entries.add, chat.id, pair, Term(source, target))

    async def add_untranslated(self, chat: Chat, word: str) -> Entry:
        """Adds a do-not-translate word, which holds for every pair."""
        return await self._database.write_durably(entries.add, chat.id, None, Term(word, word))

    async def page(self, chat: Chat, number: int = 0) -> Page:
        """Returns the page with that number, or the nearest that exists."""
        return await self._database.read(_read_page, chat.id, number)

    async def remove(self, chat: Chat, entry_id: int) -> Entry | None:
        """Removes an entry and returns it. Returns None if it is gone, as after a second tap."""
        return await self._database.write_durably(store.remove, chat.id, entry_id)

    async def remove_word(self, chat: Chat, word: str) -> list[Entry]:
        """Removes and returns the entries with that source or, failing that, with that target."""
        return await self._database.write_durably(entries.remove_word, chat.id, word)


def _read_page(db: Connection, chat: int, number: int) -> Page:
    total = store.count(db, chat)
    pages = max(1, math.ceil(total / PAGE_SIZE))
    number = max(0, min(number, pages - 1))
    return Page(store.alphabetical(db, chat, number * PAGE_SIZE, PAGE_SIZE), number, pages, total)
