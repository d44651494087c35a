"""Imports a file into a chat's corpus or glossary, either all of it or nothing."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path

from bot.errors import StorageError
from bot.exchange import parsing
from bot.exchange.context import ReadContext
from bot.exchange.language_tags import parse_language
from bot.exchange.parsing import Batch
from bot.exchange.report import Report
from bot.glossary import entries
from bot.memory import bulk_changes
from bot.memory.learners import Learners
from bot.memory.store import imports
from bot.records import OWNER, Chat, Pair
from bot.storage import workers
from bot.storage.database import Connection, Database

# Parsing a larger file takes longer than starting a process.
BYTES_WORTH_A_PROCESS = 50_000

_PAIR_IN_FILE_NAME = re.compile(r"(?<![^\W_])([a-z]{2})-([a-z]{2})\.")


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
        likely_languages = languages_in_name(name or path.name) or chat.preferences.languages
        context = ReadContext(pair, encoding, likely_languages, user)
        report = Report(glossary)
        job = partial(parsing.batches, path, context, chat.id, glossary)
        await bulk_changes.roll_back_crashed_imports(self._database)
        async with bulk_changes.chat_lock(self._database, chat.id):
            await self._store(chat, _parse(job, path, report, progress), report)
            if not glossary:
                # Even if nothing was new: an earlier import may have crashed before this step.
                await self._learners.relearn(chat.id, report.pairs, report.added_phrases)
        return report

    async def _store(
        self, chat: Chat, batches: AsyncGenerator[Batch, None], report: Report
    ) -> None:
        """Stores the entries, hidden until the last is in, and counts the new ones."""
        database = self._database
        import_id = await database.write(imports.begin, chat.id)
        terms = []
        try:
            async with aclosing(batches):
                async for batch in batches:
                    terms += batch.terms
                    report.added_phrases += await database.write_batch(
                        imports.add, chat.id, import_id, batch.phrases
                    )
            prepared_terms = await database.scan(entries.prepare, chat.id, terms)
            report.added_terms = await database.write_durably(_finish, chat.id, prepared_terms)
        except Exception:
            # If this fails too, the phrases stay hidden until the next clean-up, as after a crash.
            with suppress(StorageError):
                await bulk_changes.roll_back_import(database, chat.id)
            raise


def _finish(db: Connection, chat: int, prepared_terms: str) -> int:
    """Shows the imported phrases and adds the terms. Returns how many terms are new or changed."""
    imports.end(db, chat)
    return entries.add_prepared(db, chat, prepared_terms)


async def _parse(
    job: workers.Job[Batch], path: Path, report: Report, progress: workers.Progress | None
) -> AsyncGenerator[Batch, None]:
    """Yields each batch that the job parses, and updates the report."""
    is_large = path.is_file() and path.stat().st_size > BYTES_WORTH_A_PROCESS
    async with workers.stream(job, in_process=is_large) as batches:
        async for batch in batches:
            report.valid += len(batch.phrases) + len(batch.terms)
            report.pairs = tuple(batch.pairs)
            report.skipped = batch.context.skipped
            report.encoding = batch.context.encoding
            yield batch
            if progress:
                progress(batch.context.progress)


def languages_in_name(file_name: str) -> Pair | None:
    """Returns the languages in a name such as `words.en-de.csv`."""
    match = _PAIR_IN_FILE_NAME.search(file_name.casefold())
    if not match:
        return None
    source, target = map(parse_language, match.groups())
    return Pair(source, target) if source and target else None
