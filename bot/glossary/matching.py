"""Finds terms in a message and in its translation, whatever their case and ending."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from bot.glossary import inflection
from bot.glossary.inflection import SPACED_LETTER, UNSPACED_LETTER, WORD
from bot.records import Term
from bot.text import words
from bot.text.languages import base
from bot.text.scripts import without_accents

_SPACING = r"[\s-]*"


def terms_in(terms: Iterable[Term], text: str, language: str) -> list[Term]:
    """Returns the terms whose source is in the text as whole words, longest first.

    Each part of the text counts for one term only: the longest, or the earlier of equals.
    """
    text = _normalise(text, language)
    boundaries = _unspaced_word_boundaries(text)
    taken: set[int] = set()
    found = []
    for term in sorted(terms, key=lambda term: len(term.source), reverse=True):
        for match in _strict_regex(term.source, base(language)).finditer(text):
            if not _starts_word(text, match.start(), boundaries):
                continue
            if match.group().islower() and _needs_capitals(term):
                continue
            positions = range(match.start(), match.end())
            if taken.isdisjoint(positions):
                taken.update(positions)
                found.append(term)
    return list(dict.fromkeys(found))


def has_target(term: Term, text: str, language: str) -> bool:
    """Whether a translation has the term's target, which may be inflected or in a compound."""
    text = _normalise(text, language).lower()
    if term.source != term.target:
        return _loose_regex(term.target, base(language)).search(text) is not None
    # A name may be declined too, but "Apple" must not be found in "applications".
    name = _normalise(term.target, language).lower()
    return name in text or _strict_regex(name, base(language)).search(text) is not None


def _normalise(text: str, language: str) -> str:
    """Returns the text without accents, except in Vietnamese, where they tell words apart."""
    return text if base(language) == "vi" else without_accents(text)


def _needs_capitals(term: Term) -> bool:
    """Whether the term is another word in lower case, as "IT" and the name "Apple" are."""
    is_untranslated_name = term.source == term.target and term.source != term.source.lower()
    return term.source.isupper() or is_untranslated_name


def _unspaced_word_boundaries(text: str) -> set[int]:
    """Returns the positions at which ICU starts a word, if the text has a script without spaces."""
    if not UNSPACED_LETTER.search(text):
        return set()
    return set(accumulate(map(len, words.split(text)), initial=0))


def _starts_word(text: str, position: int, unspaced_boundaries: set[int]) -> bool:
    if position == 0:
        return True
    if UNSPACED_LETTER.match(text, position):
        return position in unspaced_boundaries or not UNSPACED_LETTER.match(text, position - 1)
    return not (SPACED_LETTER.match(text, position) and SPACED_LETTER.match(text, position - 1))


@lru_cache(maxsize=2048)
def _strict_regex(term: str, language: str) -> re.Pattern[str]:
    term = _normalise(term, language)
    return _join(term, [inflection.strict_pattern(word, language) for word in WORD.findall(term)])


@lru_cache(maxsize=2048)
def _loose_regex(term: str, language: str) -> re.Pattern[str]:
    term = _normalise(term, language).lower()
    return _join(term, [inflection.loose_pattern(word, language) for word in WORD.findall(term)])


def _join(term: str, word_patterns: list[str]) -> re.Pattern[str]:
    """Returns a regex for the term's words and symbols (C++, .NET), with any spaces or hyphens."""
    before_first_word, *after_each_word = WORD.split(term)
    parts = _symbol_patterns(before_first_word)
    for word_pattern, following in zip(word_patterns, after_each_word, strict=True):
        parts.append(word_pattern)
        parts += _symbol_patterns(following)
    return re.compile(_SPACING.join(parts), re.IGNORECASE)


def _symbol_patterns(between_words: str) -> list[str]:
    return [re.escape(symbol) for symbol in re.sub(_SPACING, "", between_words)]
