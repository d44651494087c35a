"""Reads the selected phrases from the database and encodes them in a format.

It opens a connection of its own, so it can run in a worker process.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bot.exchange.formats.registry import ExportFormat
from bot.exchange.selection import Selection
from bot.memory.store import exports
from bot.records import Phrase
from bot.storage.connections import connect
from bot.storage.database import Connection


@dataclass(frozen=True, slots=True)
class Export:
    """Which phrases to export, and in which format."""

    database: Path
    chat: int
    format: ExportFormat
    selection: Selection

    def phrase_ids(self, db: Connection) -> Sequence[int]:
        """Returns the ids of the selected phrases, oldest first."""
        selection = self.selection
        pairs = None
        if selection.languages:
            pairs = [pair for pair in exports.pairs(db, self.chat) if selection.includes(pair)]
        return exports.ids(db, self.chat, pairs, selection.start_time, selection.end_time)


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
        ids = export.phrase_ids(db)
        batches = exports.batches(db, export.chat, ids)
        for data in export.format.write(counted(batches)):
            yield Block(data, written, len(ids))
