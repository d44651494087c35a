"""Rules from examples that are alike, after Echizen-ya, Araki and others (COLING 1996)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Postfix, Prefix

from bot.rules.patterns import MAX_FRAME, MAX_STRETCH, NAME, STRETCH, VARIABLE, Rule, Tokens
from bot.text import words

ALIKE = 0.6  # share of tokens in common; breeding unlike examples makes mostly errors


class Example(NamedTuple):
    source: Tokens
    target: Tokens  # segments, which join to the text
    phrase: int


Couple = tuple[Example, Example]


def examples(templates: Iterable[Rule]) -> list[Example]:
    """The distinct short templates, each with the first phrase that it came from."""
    distinct: dict[tuple[Tokens, str], int] = {}
    for rule in templates:
        if len(rule.source) <= MAX_FRAME and NAME not in rule.source:
            distinct.setdefault((rule.source, rule.target), rule.phrase)
    return [
        Example(source, tuple(words.segments(target)), phrase)
        for (source, target), phrase in distinct.items()
    ]


def neighbours(pool: Sequence[Example]) -> list[Couple]:
    """Couples that begin or end alike, found by sorting rather than by trying all."""
    orders = sorted(pool), sorted(pool, key=lambda example: example.source[::-1])
    couples = dict.fromkeys((min(c), max(c)) for order in orders for c in pairwise(order))
    return [couple for couple in couples if alike(*couple)]


def alike(a: Example, b: Example) -> bool:
    return (
        a.source != b.source
        and Indel.normalized_similarity(a.source, b.source) >= ALIKE
        and Indel.normalized_similarity(a.target, b.target) >= ALIKE
    )


def differences(a: Example, b: Example) -> Iterator[Rule]:
    """Where two examples differ in one stretch on each side: two word rules and a sentence rule."""
    source, target = _split(a.source, b.source), _split(a.target, b.target)
    for stretch, translation in zip(source.stretches, target.stretches, strict=True):
        if len(stretch) > min(MAX_STRETCH, len(source.frame) - 1) or not _is_words(stretch):
            return
        if len(translation) > 2 * MAX_STRETCH + 1 or not _is_words(translation):
            return
    if set(source.stretches[0]) & set(source.stretches[1]) or not _has_words(target.frame):
        return
    yield Rule(source.frame, "".join(target.frame), source.frame, a.phrase, b.phrase)
    for own, other, i in ((a, b, 0), (b, a, 1)):
        stretch, text = source.stretches[i], "".join(target.stretches[i])
        # At the start of a sentence, a capital says nothing about the word.
        if target.frame[0] != STRETCH or not text[0].isupper():
            yield Rule(stretch, text, stretch, own.phrase, other.phrase, is_word=True)


class _Split(NamedTuple):
    frame: Tokens
    stretches: tuple[Tokens, Tokens]


def _split(a: Tokens, b: Tokens) -> _Split:
    before = Prefix.similarity(a, b)
    after = Postfix.similarity(a[before:], b[before:])
    frame = (*a[:before], STRETCH, *a[len(a) - after :])
    return _Split(frame, (a[before : len(a) - after], b[before : len(b) - after]))


def _has_words(tokens: Tokens) -> bool:
    return any(token[0].isalpha() for token in tokens)


def _is_words(stretch: Tokens) -> bool:
    text = "".join(stretch)
    return (
        text == text.strip()
        and not VARIABLE.search(text)
        and all(token[0].isalpha() or token in " -" for token in stretch)
        and _has_words(stretch)
    )
