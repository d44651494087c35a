"""A file into a chat's corpus or glossary: all of it, or nothing."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from bot.errors import StorageError
from bot.exchange import parsing
from bot.exchange.formats.reading import Reading, language
from bot.exchange.report import Report
from bot.glossary import store as glossaries
from bot.memory import bulk_changes
from bot.memory.learners import Learners
from bot.memory.store import imports, phrases
from bot.records import OWNER, Chat, Pair
from bot.storage import workers
from bot.storage.database import Database
from bot.text.limits import MAX_CHARACTERS

_QUICK_BYTES = 50_000


class Importer:
    """Adds the pairs in a file to a chat's corpus or glossary."""

    def __init__(self, database: Database, learners: Learners) -> None:
        self._database = database
        self._learners = learners

    async def import_file(
        self,
        chat: Chat,
        path: Path,
        *,
        name: str | None = None,
        user: int = OWNER,
        pair: Pair | None = None,
        encoding: str | None = None,
        glossary: bool = False,
        progress: workers.Progress | None = None,
    ) -> Report:
        """`pair` names the languages of a bare table, and chooses among those of any other file.

        `name` is what the user calls the file. `words.en-de.csv` says which languages to expect.
        """
        usual = _languages_in(name or path.name) or chat.preferences.languages
        reading = Reading(pair, encoding, usual, user)
        report = Report(glossary)

        async def batches(work: workers.Job[parsing.Batch[Any]]) -> AsyncGenerator[list[Any], None]:
            long = path.is_file() and path.stat().st_size > _QUICK_BYTES
            async with workers.stream(work, in_process=long) as parsed:
                async for rows, read, report.pairs in parsed:
                    report.skipped, report.encoding = read.skipped, read.encoding
                    report.duplicates += len(rows)
                    yield rows
                    if progress:
                        progress(read.done)

        if glossary:
            limits = glossaries.MAX_ENTRIES, glossaries.MAX_CHARACTERS
            parsed = batches(partial(parsing.terms, path, reading, *limits))
            terms = [term async for rows in parsed for term in rows]
            report.added = await self._database.write_durably(glossaries.add_many, chat.id, terms)
        else:
            await bulk_changes.roll_back_crashed_imports(self._database)
            async with bulk_changes.chat_lock(self._database, chat.id):
                work = partial(parsing.rows, path, reading, chat.id, MAX_CHARACTERS)
                report.added = await _store(self._database, chat, batches(work))
                # Even if nothing was new: an earlier import may have died before this step.
                await self._learners.relearn(chat.id, report.pairs, report.added)
        report.duplicates -= report.added
        return report


def _languages_in(name: str) -> tuple[str, ...]:
    found = re.search(r"(?<![^\W_])([a-z]{2})-([a-z]{2})\.", name.casefold())
    tags = tuple(filter(None, map(language, found.groups()))) if found else ()
    return tags if len(tags) == 2 else ()


async def _store(
    database: Database, chat: Chat, batches: AsyncGenerator[list[phrases.Prepared], None]
) -> int:
    number = await database.write(imports.begin, chat.id)
    added = 0
    try:
        async with aclosing(batches):
            async for rows in batches:
                added += await database.write_batch(imports.add, chat.id, number, rows)
        await database.write_durably(imports.end, chat.id)
    except Exception:
        # If the disk forbids this too, the rows stay hidden until a sweep, as after a crash.
        with suppress(StorageError):
            await bulk_changes.roll_back_import(database, chat.id)
        raise
    return added
