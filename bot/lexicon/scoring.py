"""Scores a word's translations, found directly or through a pivot language."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from bot.lexicon import vocabulary
from bot.lexicon.links import FindLinks, Link

MAX_PIVOT_WORDS = 8
# Added to a translation's uses, so that a rare one needs more than one alignment to score well.
SMOOTHING_USES = 20
# What the same spelling adds to a score through a pivot, as a multiple of that score.
COGNATE_BONUS = 2


class ScoredLink(NamedTuple):
    """A translation's link, and its share of the scores of all translations of the word."""

    link: Link
    score: float


class _Path(NamedTuple):
    """One way from a word to a translation through a pivot word. The stronger sorts higher."""

    forward: float
    backward: float
    last_link: Link


def direct(links: Sequence[Link]) -> list[ScoredLink]:
    """Returns a word's translations, best first: used often for it, and seldom for other words."""
    scored = [ScoredLink(link, _forward(link) * sqrt(_backward(link))) for link in links]
    return _normalised(scored)


def through_pivot(to_pivot: Sequence[Link], from_pivot: FindLinks) -> list[ScoredLink]:
    """Returns the translations of a word's pivot words, best first.

    The approach is that of Kim, Kwon and Seo, "Evaluating a Pivot-Based Approach for Bilingual
    Lexicon Extraction" (2015). Each result has the last link of its strongest path.
    """
    paths_to: dict[str, list[_Path]] = defaultdict(list)
    for first in to_pivot[:MAX_PIVOT_WORDS]:
        for last in from_pivot(vocabulary.normalise(first.translation)):
            # The root favours a translation that several paths reach.
            forward = sqrt(_forward(first) * _forward(last))
            backward = first.weight / first.translation_uses * _backward(last)
            paths_to[vocabulary.normalise(last.translation)].append(_Path(forward, backward, last))
    scored = []
    for translation, paths in paths_to.items():
        forward = sum(path.forward for path in paths)
        backward = sum(path.backward for path in paths)
        similarity = ratio(to_pivot[0].word, translation) / 100
        score = forward * sqrt(backward) * (1 + COGNATE_BONUS * similarity**2)
        scored.append(ScoredLink(max(paths).last_link, score))
    return _normalised(scored)


def _forward(link: Link) -> float:
    """Returns the probability of the translation, given the word."""
    return link.weight / link.word_uses


def _backward(link: Link) -> float:
    """Returns the smoothed probability of the word, given the translation."""
    return link.weight / (link.translation_uses + SMOOTHING_USES)


def _normalised(scored: Sequence[ScoredLink]) -> list[ScoredLink]:
    """Returns the links best first, with scores that add up to 1."""
    total = sum(each.score for each in scored)
    best_first = sorted(scored, key=lambda each: each.score, reverse=True)
    return [ScoredLink(link, score / total) for link, score in best_first]
