"""Turns a file into batches of phrases or terms that are ready to store.

This half of an import needs no database, so it can run in a worker process.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from bot.errors import StarlingError
from bot.exchange.context import ReadContext, SkipReason
from bot.exchange.errors import EmptyFileError
from bot.exchange.reading import read_phrases
from bot.glossary import entries
from bot.memory.store import phrases
from bot.records import Pair, Phrase, Term
from bot.text import limits

MAX_PHRASES = 5_000_000
MAX_DIRECTIONS = 200  # the learners go through each one separately afterwards
BATCH_ENTRIES = 500
BATCH_CHARACTERS = 100_000

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Batch(Generic[T]):
    """The entries for one write, and what is known of the file so far."""

    entries: list[T]
    pairs: tuple[Pair, ...]
    context: ReadContext


def phrase_batches(
    path: Path, context: ReadContext, chat: int
) -> Generator[Batch[phrases.Prepared], None, None]:
    """Yields the file's entries as phrases for the chat's corpus."""
    prepare = partial(phrases.prepare, chat)
    return _batches(path, context, prepare, MAX_PHRASES, limits.MAX_CHARACTERS)


def term_batches(
    path: Path, context: ReadContext
) -> Generator[Batch[tuple[Pair, Term]], None, None]:
    """Yields the file's entries as terms for a glossary."""
    return _batches(path, context, _as_term, entries.MAX_ENTRIES, entries.MAX_CHARACTERS)


def _as_term(phrase: Phrase) -> tuple[Pair, Term]:
    return phrase.pair, Term(phrase.source, phrase.target)


def _batches(
    path: Path,
    context: ReadContext,
    prepare: Callable[[Phrase], T],
    max_entries: int,
    max_characters: int,
) -> Generator[Batch[T], None, None]:
    prepared: list[T] = []
    characters = 0
    pairs: dict[Pair, None] = {}  # an ordered set
    for count, phrase in enumerate(read_phrases(path, context), 1):
        if count > max_entries or len(pairs) > MAX_DIRECTIONS:
            raise StarlingError(
                "A file may hold {pairs} pairs in {directions} directions at most. Split it.",
                pairs=max_entries,
                directions=MAX_DIRECTIONS,
            )
        phrase.source = phrase.source.strip()
        phrase.target = phrase.target.strip()
        if not phrase.source or not phrase.target:
            context.skip(SkipReason.EMPTY_SIDE)
            continue
        if len(phrase.source) > max_characters or len(phrase.target) > max_characters:
            context.skip(SkipReason.TOO_LONG)
            continue
        pairs[phrase.pair] = None
        prepared.append(prepare(phrase))
        characters += len(phrase.source) + len(phrase.target)
        for row in phrase.shown:
            characters += len(row.text)
        if len(prepared) == BATCH_ENTRIES or characters > BATCH_CHARACTERS:
            yield Batch(prepared, tuple(pairs), context)
            prepared, characters = [], 0
    if not pairs and not context.skipped:
        raise EmptyFileError
    context.progress = 1
    yield Batch(prepared, tuple(pairs), context)
