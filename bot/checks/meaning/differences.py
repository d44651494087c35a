"""Finds the few words in which two nearly equal translations differ."""

from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel

from bot.text import words
from bot.text.spans import Span

MAX_PLACES = 2
MAX_DIFFERING_WORDS = 6  # in either text
# Where much of a text is replaced, it may be an idiom whose rival is a literal translation.
MIN_SHARED_WORDS_PER_REPLACED_WORD = 2


class Difference(NamedTuple):
    """The words that only one text has, and those that only its rival has."""

    own_spans: tuple[Span, ...] = ()
    own_words: str = ""
    rival_words: str = ""
    is_simple: bool = False  # it is in one place, or only adds words, or only lacks some

    @property
    def is_replacement(self) -> bool:
        return bool(self.own_words and self.rival_words)


def between(text: str, rival: str) -> Difference | None:
    """Returns how the text differs from its rival, or None unless it is in just a few words."""
    own, theirs = _word_spans(text), _word_spans(rival)
    blocks = Indel.opcodes(
        [text[start:end].casefold() for start, end in own],
        [rival[start:end].casefold() for start, end in theirs],
    ).as_matching_blocks()
    places: list[tuple[list[Span], list[Span]]] = []
    own_done = theirs_done = 0
    for own_start, their_start, size in blocks:
        if own_done < own_start or theirs_done < their_start:
            places.append((own[own_done:own_start], theirs[theirs_done:their_start]))
        own_done, theirs_done = own_start + size, their_start + size

    only_own = [span for spans, _ in places for span in spans]
    only_theirs = [span for _, spans in places for span in spans]
    differing, shared = max(len(only_own), len(only_theirs)), len(own) - len(only_own)
    is_replacement = bool(only_own and only_theirs)
    if not 0 < len(places) <= MAX_PLACES or differing > MAX_DIFFERING_WORDS or not shared:
        return None
    if is_replacement and shared < MIN_SHARED_WORDS_PER_REPLACED_WORD * differing:
        return None
    return Difference(
        tuple(only_own),
        _quoted(text, [spans for spans, _ in places]),
        _quoted(rival, [spans for _, spans in places]),
        is_simple=len(places) == 1 or not is_replacement,
    )


def _word_spans(text: str) -> list[Span]:
    parts = words.split(text)
    ends = accumulate(map(len, parts))
    return [
        (end - len(part), end) for part, end in zip(parts, ends, strict=True) if part[0].isalnum()
    ]


def _quoted(text: str, places: list[list[Span]]) -> str:
    """Returns the text at each place, with an ellipsis between places."""
    return " … ".join(text[spans[0][0] : spans[-1][1]] for spans in places if spans)
