"""Decides what a glossary accepts, and which entries an addition or a removal affects.

Each function runs in the caller's transaction, so an error undoes all that it has written.
"""

from collections.abc import Iterable

from bot.errors import StarlingError
from bot.glossary import index_keys, store
from bot.glossary.store import Entry
from bot.records import Pair, Term
from bot.storage.database import Connection
from bot.text.languages import variety
from bot.text.words import normalise_spacing

MAX_ENTRIES = 10_000
MAX_CHARACTERS = 100


def add(db: Connection, chat: int, pair: Pair | None, term: Term) -> Entry:
    """Adds a term, or gives it a new target. One that is its own target holds for every pair."""
    entry, _ = _add_or_update(db, chat, pair, term)
    _check_size(store.count(db, chat))
    return entry


def add_many(db: Connection, chat: int, terms: Iterable[tuple[Pair, Term]]) -> int:
    """Adds the terms, and returns how many entries are new or changed."""
    changed_ids = set()
    for pair, term in terms:
        entry, has_changed = _add_or_update(db, chat, pair, term)
        if has_changed:
            changed_ids.add(entry.id)
            _check_size(len(changed_ids))
    _check_size(store.count(db, chat))
    return len(changed_ids)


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


def _add_or_update(db: Connection, chat: int, pair: Pair | None, term: Term) -> tuple[Entry, bool]:
    """Returns the term's entry, and whether the glossary lacked it in this form."""
    term = Term(_validated(term.source), _validated(term.target))
    if pair and term.source != term.target:
        pair = Pair(variety(pair.source), variety(pair.target))
    else:
        pair = None
        # A translation takes precedence over a do-not-translate word, so older ones must go.
        store.remove_translations(db, chat, term.source)
    existing = store.find(db, chat, pair, term.source)
    if existing and existing.term == term:
        return existing, False
    return store.add(db, chat, pair, term), True


def _validated(text: str) -> str:
    """Returns a source or target with its spacing normalised, or raises an error."""
    text = normalise_spacing(text)
    if len(text) > MAX_CHARACTERS:
        raise StarlingError(
            "“{term}…” is too long for the glossary; the limit is {limit} characters.",
            term=text[:30],
            limit=MAX_CHARACTERS,
        )
    if not index_keys.for_term(text):
        raise StarlingError("A glossary term needs a letter or a digit: “{term}”.", term=text)
    return text


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise StarlingError("A glossary holds at most {limit} entries.", limit=MAX_ENTRIES)
