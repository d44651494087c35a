"""Grammatical agreement beside a count or a name that a template has copied.

A template doesn't know that “2 дня” becomes “5 дней”, or “Liebe Anna” becomes “Lieber Peter”. An
engine does, so its text for the same message is the guide.
"""

from typing import NamedTuple

import regex
from rapidfuzz.distance import Prefix

from bot.rules.patterns import Bindings

MIN_STEM_LETTERS = 2
MAX_ENDING_LETTERS = 3

_COUNT = regex.compile(r"\d{1,3}(?:[.,]\d+)?")  # a longer number is a label, and governs nothing
_WORD = regex.compile(r"\w+")
_LAST_WORD = regex.compile(r"(?r)\w+ \Z")
_NEXT_WORD = regex.compile(r"\A \p{L}+")
_NEXT_TWO_WORDS = regex.compile(r"\A(?: \p{L}+){1,2}")


class _Context(NamedTuple):
    """A text, split around a count or a name. The parts join to the text."""

    beginning: str
    previous_word: str  # with its space; empty if no word comes right before
    copy: str
    rest: str


def with_engine_endings(text: str, bindings: Bindings, engine_text: str) -> str:
    """Returns the text with the engine's endings beside each count and name.

    Endings are taken over only where both texts use the same construction.
    """
    for copy in _counts_and_names(bindings):
        own, engine = _context(copy, text), _context(copy, engine_text)
        if own is None or engine is None:
            continue
        is_addressed = copy in bindings.names and own.rest.startswith((",", "!", ":"))
        if is_addressed and differ_only_in_ending(own.previous_word, engine.previous_word):
            own = own._replace(previous_word=engine.previous_word)
        # After another preposition, another case may be right.
        if own.previous_word == engine.previous_word:
            for word, engine_word in _differing_endings(own, engine):
                own = own._replace(rest=own.rest.replace(f" {word}", f" {engine_word}", 1))
        text = "".join(own)
    return text


def is_doubtful(text: str, bindings: Bindings, engine_text: str) -> bool:
    """Whether the engine has other endings beside a count or a name, or differs only there."""
    adapted = text  # gets the engine's words beside each count and name
    for copy in _counts_and_names(bindings):
        own, engine = _context(copy, adapted), _context(copy, engine_text)
        if own is None or engine is None:
            continue
        if _differing_endings(own, engine):
            return True
        if copy in bindings.names:
            own = own._replace(previous_word=engine.previous_word)
        rest = _search(_NEXT_WORD, engine.rest) + _NEXT_WORD.sub("", own.rest)
        adapted = "".join(own._replace(rest=rest))
    return adapted != text and _WORD.findall(adapted) == _WORD.findall(engine_text)


def _counts_and_names(bindings: Bindings) -> list[str]:
    return [copy for copy in bindings.copies if copy in bindings.names or _COUNT.fullmatch(copy)]


def _context(copy: str, text: str) -> _Context | None:
    """Returns the text split around the copy's first occurrence, or None if it has none."""
    found = regex.search(rf"(?<!\w){regex.escape(copy)}(?!\w)", text)
    if not found:
        return None
    before, rest = text[: found.start()], text[found.end() :]
    previous_word = _search(_LAST_WORD, before)
    return _Context(before.removesuffix(previous_word), previous_word, copy, rest)


def _differing_endings(own: _Context, engine: _Context) -> list[tuple[str, str]]:
    """Returns the words right after the copy that the engine inflects otherwise, in both forms."""
    own_words = _search(_NEXT_TWO_WORDS, own.rest).split()
    engine_words = _search(_NEXT_TWO_WORDS, engine.rest).split()
    differing = []
    for word, engine_word in zip(own_words, engine_words, strict=False):
        if word == engine_word:
            continue
        if not differ_only_in_ending(word, engine_word):
            break
        differing.append((word, engine_word))
    return differing


def differ_only_in_ending(word: str, other: str) -> bool:
    stem_letters = Prefix.similarity(word, other)
    ending_letters = max(len(word.strip()), len(other.strip())) - stem_letters
    return stem_letters >= MIN_STEM_LETTERS and ending_letters <= MAX_ENDING_LETTERS


def _search(pattern: regex.Pattern[str], text: str) -> str:
    """Returns the pattern's first match, or an empty string."""
    found = pattern.search(text)
    return found[0] if found else ""
