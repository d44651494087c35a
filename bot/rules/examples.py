"""The translation examples that rules are induced from, and which of them are similar."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from bot.rules.patterns import MAX_TOKENS_WITH_GAP, Rule
from bot.rules.tokenising import Tokens
from bot.rules.variables import NAME
from bot.text import words

MIN_SIMILARITY = 0.6  # the share of tokens in common; less similar parents give mostly errors


class TranslationExample(NamedTuple):
    """A short sentence and its translation, both as tokens."""

    source: Tokens
    target: Tokens  # with its spaces, so that the tokens join to the text
    phrase: int  # the id of the phrase that it comes from


SimilarExamples = tuple[TranslationExample, TranslationExample]


def from_templates(templates: Iterable[Rule]) -> list[TranslationExample]:
    """Returns an example for each distinct short template that has no variable for a name."""
    first_phrases: dict[tuple[Tokens, str], int] = {}
    for template in templates:
        if len(template.source) <= MAX_TOKENS_WITH_GAP and NAME not in template.source:
            first_phrases.setdefault((template.source, template.target), template.phrase)
    return [
        TranslationExample(source, tuple(words.split(target)), phrase)
        for (source, target), phrase in first_phrases.items()
    ]


def find_similar(examples: Sequence[TranslationExample]) -> list[SimilarExamples]:
    """Returns similar examples, two by two, whose sources begin or end alike.

    This is the sorted neighbourhood method, which avoids comparing each example with all others.
    """
    by_beginning = sorted(examples)
    by_end = sorted(examples, key=lambda example: example.source[::-1])
    neighbours = [*pairwise(by_beginning), *pairwise(by_end)]
    distinct = dict.fromkeys((min(both), max(both)) for both in neighbours)
    return [both for both in distinct if are_similar(*both)]


def are_similar(first: TranslationExample, second: TranslationExample) -> bool:
    """Whether two examples have different sources, but most tokens in common in both languages."""
    return (
        first.source != second.source
        and Indel.normalized_similarity(first.source, second.source) >= MIN_SIMILARITY
        and Indel.normalized_similarity(first.target, second.target) >= MIN_SIMILARITY
    )
