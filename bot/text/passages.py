"""Splits a text of several lines into sentences, and pairs them with those of an engine's text."""

import math
from collections.abc import Sequence
from functools import cache

from bot.text import sentences

MAX_SENTENCES = 60  # the rest of a longer text stays in the last one
MERGE_COST = 0.5  # in the logarithm of a ratio of lengths
LENGTH_SMOOTHING = 12  # characters added to both lengths, because short sentences vary most
MAX_DRIFT = 4  # sentences that one text may be ahead of the other


def split(text: str, language: str) -> list[str]:
    """Returns the text's sentences, each with the space after it. Joined, they give the text."""
    found: list[str] = []
    for line in text.splitlines(keepends=True):
        for sentence in sentences.sentences(line, language, any_case=True):
            has_wordless_start = len(found) == 1 and not sentences.has_words(found[0])
            is_new = sentences.has_words(sentence) and not has_wordless_start
            if found and (not is_new or len(found) == MAX_SENTENCES):
                found[-1] += sentence
            else:
                found.append(sentence)
    return found


def pair_in_order(sources: Sequence[str], targets: Sequence[str]) -> list[tuple[range, range]]:
    """Returns which sentences translate each other, in a translation that keeps their order.

    It goes by their lengths and line breaks (after Gale and Church, 1993), and lets one sentence
    stand for two. Where that is not enough, the whole texts are the only pair.
    """
    scale = sum(map(len, sources)) / max(1, sum(map(len, targets)))

    @cache
    def best_from(i: int, j: int) -> tuple[float, list[tuple[range, range]]]:
        if i == len(sources) and j == len(targets):
            return 0, []
        best: tuple[float, list[tuple[range, range]]] = (math.inf, [])
        for end_i, end_j in ((i + 1, j + 1), (i + 1, j + 2), (i + 2, j + 1)):
            if end_i <= len(sources) and end_j <= len(targets) and abs(i - j) <= MAX_DRIFT:
                later_cost, later_pairs = best_from(end_i, end_j)
                cost = later_cost + _cost(sources[i:end_i], targets[j:end_j], scale)
                if cost < best[0]:
                    best = cost, [(range(i, end_i), range(j, end_j)), *later_pairs]
        return best

    _, pairs = best_from(0, 0)
    return pairs or [(range(len(sources)), range(len(targets)))]


def _cost(sources: Sequence[str], targets: Sequence[str], scale: float) -> float:
    source, target = "".join(sources), "".join(targets)
    ratio = (len(source) + LENGTH_SMOOTHING) / (len(target) * scale + LENGTH_SMOOTHING)
    merges = len(sources) + len(targets) - 2
    return abs(math.log(ratio)) + MERGE_COST * merges + abs(source.count("\n") - target.count("\n"))
