"""Imports a file into a chat's corpus or glossary, either all of it or nothing."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.errors import StorageError
from bot.exchange import parsing
from bot.exchange.context import ReadContext
from bot.exchange.language_tags import parse_language
from bot.exchange.report import Report
from bot.glossary import entries
from bot.memory import bulk_changes
from bot.memory.learners import Learners
from bot.memory.store import imports, phrases
from bot.records import OWNER, Chat, Pair
from bot.storage import workers
from bot.storage.database import Database

# Parsing a larger file takes longer than starting a process.
BYTES_WORTH_A_PROCESS = 50_000

_PAIR_IN_FILE_NAME = re.compile(r"(?<![^\W_])([a-z]{2})-([a-z]{2})\.")

T = TypeVar("T")


class Importer:
    """Adds the entries of a file to a chat's corpus or glossary."""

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
        """Imports the file, and returns what was added and skipped.

        `pair` gives the languages of a table without a header, and chooses among those of any
        other file. `name` is the user's name for the file, which may hint at its languages.
        """
        likely_languages = _languages_in_name(name or path.name) or chat.preferences.languages
        context = ReadContext(pair, encoding, likely_languages, user)
        report = Report(glossary)
        if glossary:
            term_job = partial(parsing.term_batches, path, context)
            terms = []
            async for batch in _parse(term_job, path, report, progress):
                terms += batch
            report.added = await self._database.write_durably(entries.add_many, chat.id, terms)
            return report

        await bulk_changes.roll_back_crashed_imports(self._database)
        async with bulk_changes.chat_lock(self._database, chat.id):
            phrase_job = partial(parsing.phrase_batches, path, context, chat.id)
            report.added = await self._store(chat, _parse(phrase_job, path, report, progress))
            # Even if nothing was new: an earlier import may have crashed before this step.
            await self._learners.relearn(chat.id, report.pairs, report.added)
        return report

    async def _store(
        self, chat: Chat, batches: AsyncGenerator[list[phrases.Prepared], None]
    ) -> int:
        """Stores the phrases, hidden until the last is in, and returns how many were new."""
        database = self._database
        import_id = await database.write(imports.begin, chat.id)
        added = 0
        try:
            async with aclosing(batches):
                async for batch in batches:
                    added += await database.write_batch(imports.add, chat.id, import_id, batch)
            await database.write_durably(imports.end, chat.id)
        except Exception:
            # If this fails too, the phrases stay hidden until the next clean-up, as after a crash.
            with suppress(StorageError):
                await bulk_changes.roll_back_import(database, chat.id)
            raise
        return added


async def _parse(
    job: workers.Job[parsing.Batch[T]],
    path: Path,
    report: Report,
    progress: workers.Progress | None,
) -> AsyncGenerator[list[T], None]:
    """Yields the entries of each batch that the job parses, and updates the report."""
    is_large = path.is_file() and path.stat().st_size > BYTES_WORTH_A_PROCESS
    async with workers.stream(job, in_process=is_large) as batches:
        async for batch in batches:
            report.valid += len(batch.entries)
            report.pairs = batch.pairs
            report.skipped = batch.context.skipped
            report.encoding = batch.context.encoding
            yield batch.entries
            if progress:
                progress(batch.context.progress)


def _languages_in_name(file_name: str) -> Pair | None:
    """Returns the languages in a name such as `words.en-de.csv`."""
    match = _PAIR_IN_FILE_NAME.search(file_name.casefold())
    if not match:
        return None
    source, target = map(parse_language, match.groups())
    return Pair(source, target) if source and target else None
