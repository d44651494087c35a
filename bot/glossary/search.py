"""Searches one text for the words of many terms. Each distinct word is searched for only once."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from bot.glossary import inflection
from bot.glossary.inflection import SPACED_LETTER, UNSPACED_LETTER, WORD, Form
from bot.text import words
from bot.text.languages import base
from bot.text.scripts import without_accents

Inflect = Callable[[str, str], list[Form]]  # takes a word and its language

_SPACING = re.compile(r"[\s-]*")
_WORD_OR_SYMBOL = re.compile(rf"({WORD.pattern})|([^\s-])")


class _Occurrences(NamedTuple):
    """Where a word or a symbol is. `next` is where the following one of a term would start."""

    start_and_end_by_next: dict[int, list[tuple[int, int]]]
    end_and_next_by_start: dict[int, list[tuple[int, int]]]


class SearchableText:
    """A text in which terms are found whatever their case, accents, spaces and hyphens."""

    def __init__(self, text: str, language: str) -> None:
        self._language = base(language)
        self.text = self._without_accents(text)
        self._folded = _fold_variants(_lower(self.text))
        self._known: dict[tuple[str, Inflect], _Occurrences] = {}

    def contains(self, term: str) -> bool:
        """Whether the text has the term uninflected, even inside a word."""
        return _fold_variants(_lower(self._without_accents(term))) in self._folded

    def find(self, term: str, inflect: Inflect) -> list[tuple[int, int]]:
        """Returns the start and end of each run of the term's words and symbols, in order."""
        parts = _WORD_OR_SYMBOL.findall(_lower(self._without_accents(term)))
        if not parts:
            return []
        word, symbol = parts[0]
        spans_by_next = self._occurrences(word, symbol, inflect).start_and_end_by_next
        for word, symbol in parts[1:]:
            if not spans_by_next:
                break
            following = self._occurrences(word, symbol, inflect).end_and_next_by_start
            longer: dict[int, list[tuple[int, int]]] = {}
            for position in spans_by_next.keys() & following.keys():
                for end, next_start in following[position]:
                    spans = [(start, end) for start, _ in spans_by_next[position]]
                    longer[next_start] = list({*longer.get(next_start, ()), *spans})
            spans_by_next = longer
        return sorted(span for spans in spans_by_next.values() for span in spans)

    def starts_word(self, position: int) -> bool:
        if position == 0:
            return True
        text = self.text
        if UNSPACED_LETTER.match(text, position):
            return position in self._boundaries or not UNSPACED_LETTER.match(text, position - 1)
        return not (SPACED_LETTER.match(text, position) and SPACED_LETTER.match(text, position - 1))

    @cached_property
    def _boundaries(self) -> set[int]:
        """The positions at which ICU starts a word."""
        return set(accumulate(map(len, words.split(self.text)), initial=0))

    def _without_accents(self, text: str) -> str:
        # In Vietnamese, accents tell words apart.
        return text if self._language == "vi" else without_accents(text)

    def _occurrences(self, word: str, symbol: str, inflect: Inflect) -> _Occurrences:
        key = (word or symbol, inflect)
        if key not in self._known:
            found = self._known[key] = _Occurrences({}, {})
            for form in inflect(word, self._language) if word else inflection.literal(symbol):
                for start, end in self._spans(form):
                    spacing = _SPACING.match(self._folded, end)
                    next_start = spacing.end() if spacing else end
                    found.start_and_end_by_next.setdefault(next_start, []).append((start, end))
                    found.end_and_next_by_start.setdefault(start, []).append((end, next_start))
        return self._known[key]

    def _spans(self, form: Form) -> Iterator[tuple[int, int]]:
        """Yields each start and end that the form can have in the text."""
        text, stem = self._folded, _fold_variants(form.stem)
        position = -1
        while (position := text.find(stem, position + 1)) >= 0:
            ending = form.ending.match(text, position + len(stem))
            if not ending:
                continue
            first_end = ending.start() if form.is_open_ended else ending.end()
            for start in self._starts(position):
                if not form.must_start_word or inflection.WORD_START.match(text, start):
                    for end in range(first_end, ending.end() + 1):
                        yield start, end

    def _starts(self, stem_start: int) -> list[int]:
        """Returns where a word with a stem at that position can start, counting its clitics."""
        text = self._folded
        if not inflection.SEMITIC_LETTER.match(text, stem_start):
            return [stem_start]
        starts = range(max(0, stem_start - inflection.MAX_CLITIC_LETTERS), stem_start + 1)
        return [start for start in starts if inflection.CLITICS.fullmatch(text, start, stem_start)]


def _lower(text: str) -> str:
    """Returns the text in lower case, with each letter at the position that it had."""
    return text.replace("İ", "i").lower()


def _fold_variants(lower_text: str) -> str:
    """Gives one spelling to the lower-case letters that share a capital."""
    return lower_text.replace("ς", "σ").replace("ı", "i")
