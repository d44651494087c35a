"""Looking after a chat's glossary."""

from dataclasses import dataclass

from bot.corpus import glossary
from bot.corpus.database import Database, Db
from bot.corpus.glossary import Entry
from bot.notes import StarlingError
from bot.records import Chat, Pair, Term

PAGE_SIZE = 10


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    number: int  # from 0
    pages: int
    total: int


async def add(database: Database, chat: Chat, pair: Pair, source: str, target: str) -> Entry:
    """Adds a term, or gives it a new target. It holds in the other direction too."""
    return await database.write_durably(glossary.add, chat.id, pair, Term(source, target))


async def keep(database: Database, chat: Chat, word: str) -> Entry:
    """Adds a word that is translated into no language."""
    return await database.write_durably(glossary.add, chat.id, None, Term(word, word))


async def page(database: Database, chat: Chat, number: int = 0) -> Page:
    """That page, or the nearest that exists."""

    def read(db: Db) -> Page:
        total = glossary.count(db, chat.id)
        pages = max(1, -(-total // PAGE_SIZE))
        shown = max(0, min(number, pages - 1))
        return Page(glossary.listed(db, chat.id, shown * PAGE_SIZE, PAGE_SIZE), shown, pages, total)

    return await database.read(read)


async def remove(database: Database, chat: Chat, entry: int) -> Entry | None:
    """The entry with that id, or None if this chat has none, as after a second tap."""
    return await database.write_durably(glossary.remove, chat.id, entry)


async def remove_word(database: Database, chat: Chat, word: str) -> list[Entry]:
    if removed := await database.write_durably(glossary.remove_word, chat.id, word):
        return removed
    raise StarlingError("“{term}” is not in the glossary.", term=word[: glossary.MAX_CHARACTERS])
