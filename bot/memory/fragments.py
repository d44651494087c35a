"""Breaks a wording into fragments, by which it is recognised in rows that were learned from it."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import pairwise

from bot.records import Row
from bot.text.words import normalise_spacing, words


def of_text(text: str) -> set[str]:
    """Returns the whole text, each word and each two adjacent words, without their case."""
    folded = normalise_spacing(text).casefold()
    each_word = words(folded)
    return {folded, *each_word, *map(" ".join, pairwise(each_word))}


def of_learned_rows(source: str, rows: Iterable[Row]) -> dict[str, set[str]]:
    """Returns the fragments that each row can only have from the corpus, by the row's text.

    Rows that an engine wrote are left out, as are the fragments that they or the source have.
    """
    learned = []
    explained = of_text(source)
    for row in rows:
        if is_learned(row):
            learned.append(row.text)
        else:
            explained |= of_text(row.text)
    return {text: of_text(text) - explained for text in learned}


def is_learned(row: Row) -> bool:
    """Whether the row came from the memory or the rules alone."""
    return not any(candidate.is_from_engine for candidate in row.candidates)


def digest(fragment: str) -> int:
    """Returns the hash under which a fragment is stored."""
    return int.from_bytes(blake2b(fragment.encode(), digest_size=7).digest())
