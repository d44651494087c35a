"""Reads the selected phrases from the database and encodes them in a format.

It opens a connection of its own, so it can run in a worker process.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bot.exchange.formats.registry import ExportFormat
from bot.exchange.full_phrases import FullPhrase, TermPhrase
from bot.exchange.selection import Selection
from bot.glossary import store as glossary
from bot.memory.store import exports
from bot.records import Phrase
from bot.storage.connections import connect
from bot.storage.database import Connection


@dataclass(frozen=True, slots=True)
class Contents:
    """What goes into one file: phrases, oldest first, and then terms."""

    phrase_ids: Sequence[int]
    terms: Sequence[glossary.Entry]

    def __len__(self) -> int:
        return len(self.phrase_ids) + len(self.terms)

    def part(self, start: int, stop: int) -> "Contents":
        """Returns the phrases and terms from one position up to another."""
        first_term = max(0, start - len(self.phrase_ids))
        last_term = max(0, stop - len(self.phrase_ids))
        return Contents(self.phrase_ids[start:stop], self.terms[first_term:last_term])


@dataclass(frozen=True, slots=True)
class Export:
    """Which phrases to export, and in which format."""

    database: Path
    chat: int
    format: ExportFormat
    selection: Selection

    def contents(self, db: Connection) -> Contents:
        """Returns what is selected. Only an export of everything has the glossary."""
        selection = self.selection
        pairs = None
        if selection.languages:
            pairs = [pair for pair in exports.pairs(db, self.chat) if selection.includes(pair)]
        ids = exports.ids(db, self.chat, pairs, selection.start_time, selection.end_time)
        if self.format.is_complete and selection == Selection():
            return Contents(ids, glossary.oldest_first(db, self.chat))
        return Contents(ids, [])

    def batches(self, db: Connection, contents: Contents) -> Iterator[list[Phrase]]:
        """Yields the phrases and then the terms, as the format's writer takes them."""
        for batch in exports.batches(db, self.chat, contents.phrase_ids):
            yield _completed(db, batch) if self.format.is_complete else batch
        if contents.terms:
            yield [TermPhrase.of(entry.pair, entry.term) for entry in contents.terms]


def _completed(db: Connection, batch: list[Phrase]) -> list[Phrase]:
    """Returns the phrases, each with its contributors and deleted rules if it has any."""
    contributors = exports.contributors(db, batch)
    deleted_rules = exports.deleted_rules(db, batch)
    completed = []
    for phrase in batch:
        users, digests = contributors.get(phrase.id, ()), deleted_rules.get(phrase.id, ())
        completed.append(FullPhrase.of(phrase, users, digests) if users or digests else phrase)
    return completed


class Block(NamedTuple):
    """The next bytes of an exported file, and how far the export has come."""

    data: bytes
    phrases_written: int
    phrases_in_all: int


def blocks(export: Export) -> Generator[Block, None, None]:
    """Yields the exported file from start to end."""
    written = 0

    def counted(batches: Iterator[list[Phrase]]) -> Iterator[list[Phrase]]:
        nonlocal written
        for batch in batches:
            written += len(batch)
            yield batch

    with connect(export.database) as db:
        contents = export.contents(db)
        total = len(contents.phrase_ids)
        for data in export.format.write(counted(export.batches(db, contents))):
            yield Block(data, min(written, total), total)  # terms come last, and don't count
