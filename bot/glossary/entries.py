"""Decides what a glossary accepts, and which entries an addition or a removal affects.

Each function runs in the caller's transaction, so an error undoes all that it has written.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.errors import StarlingError
from bot.glossary import index_keys, store
from bot.glossary.store import Entry, IndexedTerm
from bot.records import Pair, Term
from bot.storage.database import Connection
from bot.text.languages import variety
from bot.text.words import normalise_spacing

MAX_ENTRIES = 10_000
MAX_CHARACTERS = 100


class NewTerm(NamedTuple):
    """A valid term, with the keys that each side may be indexed under."""

    pair: Pair | None  # None for a do-not-translate word
    term: Term
    source_keys: list[str]
    target_keys: list[str]


def validate(pair: Pair | None, term: Term) -> NewTerm:
    """Returns the term as a glossary takes it. One that is its own target holds for every pair."""
    source, source_keys = _validated(term.source)
    target, target_keys = _validated(term.target)
    if source == target:
        pair = None
    if pair:
        pair = Pair(variety(pair.source), variety(pair.target))
    return NewTerm(pair, Term(source, target), source_keys, target_keys)


def prepare(db: Connection, chat: int, terms: Iterable[NewTerm]) -> str:
    """Returns the terms as `add_prepared` takes them. This is most of the work, and only reads."""
    by_source: dict[str, dict[Pair | None, NewTerm]] = defaultdict(dict)
    for new in terms:
        by_pair = by_source[new.term.source.casefold()]
        if new.pair is None:
            by_pair.clear()  # as it will remove the stored translations
        by_pair[new.pair] = new
    source_key_uses = store.key_uses(db, chat, "source_key")
    target_key_uses = store.key_uses(db, chat, "target_key")
    indexed = []
    for by_pair in by_source.values():
        for pair, term, source_keys, target_keys in by_pair.values():
            source_key = _take_rarest(source_keys, source_key_uses)
            target_key = _take_rarest(target_keys, target_key_uses)
            indexed.append(IndexedTerm(pair, term, source_key, target_key))
    return store.encode(indexed)


def add_prepared(db: Connection, chat: int, prepared: str) -> int:
    """Adds the terms, and returns how many entries are new or changed."""
    changed = store.add(db, chat, prepared)
    if store.count(db, chat) > MAX_ENTRIES:
        raise StarlingError("A glossary holds at most {limit} entries.", limit=MAX_ENTRIES)
    return changed


def add(db: Connection, chat: int, pair: Pair | None, term: Term) -> Entry:
    """Adds a term, or gives it a new target."""
    new = validate(pair, term)
    add_prepared(db, chat, prepare(db, chat, [new]))
    entry = store.find(db, chat, new.pair, new.term.source)
    assert entry
    return entry


def remove_word(db: Connection, chat: int, word: str) -> list[Entry]:
    """Removes and returns the entries with that source or, if there are none, with that target."""
    folded = normalise_spacing(word).casefold()
    entries = store.alphabetical(db, chat)
    found = [entry for entry in entries if entry.term.source.casefold() == folded]
    if not found:
        found = [entry for entry in entries if entry.term.target.casefold() == folded]
    if not found:
        raise StarlingError("“{term}” is not in the glossary.", term=word[:MAX_CHARACTERS])
    for entry in found:
        store.remove(db, chat, entry.id)
    return found


def _take_rarest(keys: list[str], uses: Counter[str]) -> str:
    """Counts and returns the least used key, so that a common word doesn't fetch many terms."""
    rarest = min(keys, key=lambda key: uses[key])
    uses[rarest] += 1
    return rarest


def _validated(text: str) -> tuple[str, list[str]]:
    """Returns a source or target with its spacing normalised, and its keys, or raises an error."""
    text = normalise_spacing(text)
    if len(text) > MAX_CHARACTERS:
        raise StarlingError(
            "“{term}…” is too long for the glossary; the limit is {limit} characters.",
            term=text[:30],
            limit=MAX_CHARACTERS,
        )
    keys = index_keys.for_term(text)
    if not keys:
        raise StarlingError("A glossary term needs a letter or a digit: “{term}”.", term=text)
    return text, keys
