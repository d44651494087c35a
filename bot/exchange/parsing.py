"""Turns a file into batches of phrases or terms that are ready to store.

This half of an import needs no database, so it can run in a worker process.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

from bot.errors import StarlingError
from bot.exchange.context import ReadContext, SkipReason
from bot.exchange.errors import EmptyFileError
from bot.exchange.full_phrases import EVERY_PAIR, FullPhrase, TermPhrase
from bot.exchange.reading import read_phrases
from bot.glossary import entries
from bot.memory.store import phrases
from bot.memory.store.imports import Incoming
from bot.records import Pair, Phrase, Term
from bot.text import limits

MAX_PHRASES = 5_000_000
MAX_DIRECTIONS = 200  # the learners go through each one separately afterwards
BATCH_ENTRIES = 500
BATCH_CHARACTERS = 100_000


@dataclass(slots=True)
class Batch:
    """The entries for one write, and what is known of the file so far."""

    context: ReadContext
    pairs: dict[Pair, None]  # an ordered set
    phrases: list[Incoming] = field(default_factory=list)
    terms: list[entries.NewTerm] = field(default_factory=list)
    characters: int = 0

    @property
    def is_full(self) -> bool:
        size = len(self.phrases) + len(self.terms)
        return size == BATCH_ENTRIES or self.characters > BATCH_CHARACTERS


def batches(
    path: Path, context: ReadContext, chat: int, all_are_terms: bool
) -> Generator[Batch, None, None]:
    """Yields the file's entries. Unless `all_are_terms`, only those that it marks so are terms."""
    batch = Batch(context, {})
    phrase_count = term_count = 0
    for phrase in read_phrases(path, context):
        is_term = all_are_terms or isinstance(phrase, TermPhrase)
        if is_term:
            term_count += 1
            _check_counts(term_count, entries.MAX_ENTRIES, len(batch.pairs))
        else:
            phrase_count += 1
            _check_counts(phrase_count, MAX_PHRASES, len(batch.pairs))
        phrase.source = phrase.source.strip()
        phrase.target = phrase.target.strip()
        max_characters = entries.MAX_CHARACTERS if is_term else limits.MAX_CHARACTERS
        if not phrase.source or not phrase.target:
            context.skip(SkipReason.EMPTY_SIDE)
        elif len(phrase.source) > max_characters or len(phrase.target) > max_characters:
            context.skip(SkipReason.TOO_LONG)
        elif is_term:
            _add_term(batch, phrase)
        else:
            _add_phrase(batch, phrase, chat)
        if batch.is_full:
            yield batch
            batch = Batch(context, batch.pairs)
    if not phrase_count and not term_count and not context.skipped:
        raise EmptyFileError
    context.progress = 1
    yield batch


def _add_term(batch: Batch, phrase: Phrase) -> None:
    pair = None if phrase.pair == EVERY_PAIR else phrase.pair
    if pair:
        batch.pairs[pair] = None
    batch.terms.append(entries.validate(pair, Term(phrase.source, phrase.target)))


def _add_phrase(batch: Batch, phrase: Phrase, chat: int) -> None:
    # Whichever user the file states, the phrase also goes when the importer erases their data.
    importer = batch.context.user
    contributors = () if importer == phrase.user else (importer,)
    prepared = phrases.prepare(chat, phrase)
    if isinstance(phrase, FullPhrase):
        incoming = Incoming(prepared, (*contributors, *phrase.contributors), phrase.deleted_rules)
    else:
        incoming = Incoming(prepared, contributors, ())
    batch.phrases.append(incoming)
    batch.pairs[phrase.pair] = None
    batch.characters += len(phrase.source) + len(phrase.target)
    for row in phrase.shown:
        batch.characters += len(row.text)


def _check_counts(entry_count: int, max_entries: int, directions: int) -> None:
    if entry_count > max_entries or directions > MAX_DIRECTIONS:
        raise StarlingError(
            "A file may hold {pairs} pairs in {directions} directions at most. Split it.",
            pairs=max_entries,
            directions=MAX_DIRECTIONS,
        )
