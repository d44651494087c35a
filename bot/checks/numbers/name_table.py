"""Looks up the names of units, currencies and months in a text, with or without an ending."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from bot.checks.numbers.vocabulary import SYLLABLE, VOWEL_ENDINGS
from bot.text.scripts import COMBINING_MARKS, HANGUL, UNSPACED

Meaning = TypeVar("Meaning")

_MIN_STEM_LETTERS = 3
_MIN_LATIN_STEM_LETTERS = 4  # "jun" begins too many words
_MAX_ENDING_LETTERS = 3
_REST_OF_WORD = re.compile(rf"(?:[^\W\d_{UNSPACED}{HANGUL}]|[{COMBINING_MARKS}])*")


class Name(NamedTuple, Generic[Meaning]):
    """A name in a text, and everything that it may stand for."""

    start: int
    end: int
    meanings: frozenset[Meaning]


class NameTable(Generic[Meaning]):
    """Normalised names with their meanings. A name may have several, as "pound" has."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._by_name: dict[str, set[Meaning]] = defaultdict(set)
        self._by_stem: dict[str, set[Meaning]] = defaultdict(set)
        for name, meaning in entries:
            self._by_name[name].add(meaning)
            for stem in (name, name.rstrip(VOWEL_ENDINGS)):
                if len(stem) >= (_MIN_LATIN_STEM_LETTERS if stem.isascii() else _MIN_STEM_LETTERS):
                    self._by_stem[stem].add(meaning)
        self._prefixes = {name[:end] for name in self._by_name for end in range(1, len(name) + 1)}

    def at(self, text: str, start: int) -> Name[Meaning] | None:
        """Returns the longest name that begins at `start`."""
        longest = None
        for end in range(start + 1, len(text) + 1):
            letters = text[start:end]
            if letters not in self._prefixes:
                break
            if letters in self._by_name or letters in self._by_stem:
                longest = self._name(text, start, end) or longest
        return longest

    def _name(self, text: str, start: int, end: int) -> Name[Meaning] | None:
        letters = text[start:end]
        rest_of_word = _REST_OF_WORD.match(text, end)
        ending = rest_of_word[0] if rest_of_word and not SYLLABLE.match(letters[-1]) else ""
        if not ending and letters in self._by_name:
            return Name(start, end, frozenset(self._by_name[letters]))
        if len(ending) <= _MAX_ENDING_LETTERS and letters in self._by_stem:
            return Name(start, end + len(ending), frozenset(self._by_stem[letters]))
        return None
