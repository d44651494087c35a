"""The half of an import that needs no database, and so can run in a process of its own.

Limits come as arguments, so that this process need not load the ranking to learn them.
"""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.errors import StarlingError
from bot.exchange.formats import files
from bot.exchange.formats.reading import Reading, Skip
from bot.memory.store import phrases
from bot.records import Pair, Phrase, Term

MAX_PHRASES = 5_000_000
MAX_DIRECTIONS = 200  # each is learned on its own afterwards
BATCH_ROWS = 500
BATCH_CHARACTERS = 100_000

T = TypeVar("T")
# Rows, how the reading stands, and the directions so far.
Batch = tuple[list[T], Reading, tuple[Pair, ...]]


def rows(
    path: Path, reading: Reading, chat: int, longest: int
) -> Generator[Batch[phrases.Prepared], None, None]:
    return _batches(path, reading, partial(phrases.prepare, chat), MAX_PHRASES, longest)


def terms(
    path: Path, reading: Reading, most: int, longest: int
) -> Generator[Batch[tuple[Pair, Term]], None, None]:
    return _batches(path, reading, lambda p: (p.pair, Term(p.source, p.target)), most, longest)


def _batches(
    path: Path, reading: Reading, prepare: Callable[[Phrase], T], most: int, longest: int
) -> Generator[Batch[T], None, None]:
    batch: list[T] = []
    pairs: dict[Pair, None] = {}
    characters = 0
    for count, phrase in enumerate(files.read(path, reading), 1):
        if count > most or len(pairs) > MAX_DIRECTIONS:
            raise StarlingError(
                "A file may hold {pairs} pairs in {directions} directions at most. Split it.",
                pairs=most,
                directions=MAX_DIRECTIONS,
            )
        phrase.source, phrase.target = phrase.source.strip(), phrase.target.strip()
        if not phrase.source or not phrase.target:
            reading.skip(Skip.EMPTY)
        elif len(phrase.source) > longest or len(phrase.target) > longest:
            reading.skip(Skip.LONG)
        else:
            pairs[phrase.pair] = None
            batch.append(prepare(phrase))
            characters += len(phrase.source) + len(phrase.target)
            characters += sum(len(row.text) for row in phrase.shown)
            if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
                yield batch, reading, tuple(pairs)
                batch, characters = [], 0
    if not pairs and not reading.skipped:
        raise StarlingError("The file holds no phrases.")
    reading.done = 1
    yield batch, reading, tuple(pairs)
