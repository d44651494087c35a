"""BLEU of a candidate against stored phrases (Papineni and others, 2002)."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

MAX_ORDER = 4


def clipping(references: Iterable[Sequence[str]]) -> Counter[tuple[str, ...]]:
    """The most times that any one reference has each n-gram."""
    most: Counter[tuple[str, ...]] = Counter()
    for reference in references:
        for order in range(1, MAX_ORDER + 1):
            most |= _grams(reference, order)
    return most


def bleu(tokens: Sequence[str], most: Counter[tuple[str, ...]], length: float) -> float:
    """From 0 to 100, smoothed as in sacrebleu. A text shorter than `length` is penalised."""
    orders = range(1, min(len(tokens), MAX_ORDER) + 1)
    hits = [(_grams(tokens, order) & most).total() for order in orders]
    if not any(hits):
        return 0.0
    logs, floor = 0.0, 1.0
    for skipped, hit in enumerate(hits):
        floor /= 1 if hit else 2
        logs += math.log((hit or floor) / (len(tokens) - skipped))
    return 100 * math.exp(logs / len(hits) + min(0, 1 - length / len(tokens)))


def _grams(tokens: Sequence[str], order: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[start:] for start in range(order)), strict=False))
