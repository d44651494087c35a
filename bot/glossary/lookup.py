"""Chooses the glossary's terms that apply to a message."""

from collections import Counter
from functools import lru_cache
from itertools import islice

from bot.glossary import index_keys, matching, store
from bot.glossary.store import Entry
from bot.records import Pair, Term
from bot.storage.database import Connection
from bot.text.languages import base, variety
from bot.text.spans import without_protected

MAX_TERMS_IN_MESSAGE = 100


def occurring(db: Connection, chat: int, pair: Pair, text: str) -> tuple[Term, ...]:
    """Returns the terms that occur in the text outside its protected spans, longest first."""
    if store.is_empty(db, chat):
        return ()
    text = without_protected(text)
    keys = index_keys.for_text(text)
    by_source = store.with_keys(db, chat, "source_key", keys)
    by_target = store.with_keys(db, chat, "target_key", keys)
    # In order of precedence, where several have the same source.
    terms = [entry.term for entry in by_source if entry.pair and _applies(entry.pair, pair)]
    terms += [entry.term for entry in by_source if not entry.pair]
    terms += _reversed_terms(by_target, pair)
    if not terms:
        return ()
    return tuple(islice(matching.terms_in(terms, text, pair.source), MAX_TERMS_IN_MESSAGE))


@lru_cache
def _applies(stored: Pair, wanted: Pair) -> bool:
    """Whether a term holds for a pair: in any variety of its source, but only its own target."""
    return base(stored.source) == base(wanted.source) and stored.target == variety(wanted.target)


def _reversed_terms(entries: list[Entry], pair: Pair) -> list[Term]:
    """Returns the terms of the opposite direction, with source and target swapped."""
    terms = [
        Term(entry.term.target, entry.term.source)
        for entry in entries
        if entry.pair and _applies(entry.pair.flipped, pair)
    ]
    # Where two terms share a target, nothing says which of them it should go back to.
    counts = Counter(term.source.casefold() for term in terms)
    return [term for term in terms if counts[term.source.casefold()] == 1]
