"""Scores a lexicon against a dictionary, with the measures of Kim, Kwon and Seo (2015)."""

from collections.abc import Mapping, Sequence
from statistics import fmean

# A word's right translations, each with how often the corpus has it.
Right = Mapping[str, int]


def scores(
    found: Mapping[str, Sequence[str]], gold: Mapping[str, Right], cutoffs: Sequence[int]
) -> dict[str, float]:
    """Means over the words of `gold`. `found` holds each word's translations, best first."""
    cases = [(found.get(word, ()), right) for word, right in gold.items()]
    measures = {"accuracy": accuracy, "recall": recall, "RRC": rated_recall}
    return {"MRR": fmean(reciprocal_rank(*case) for case in cases)} | {
        f"{name}@{k}": fmean(measure(ranked[:k], right) for ranked, right in cases)
        for name, measure in measures.items()
        for k in cutoffs
    }


def accuracy(ranked: Sequence[str], right: Right) -> float:
    return float(any(word in right for word in ranked))


def reciprocal_rank(ranked: Sequence[str], right: Right) -> float:
    return next((1 / rank for rank, word in enumerate(ranked, 1) if word in right), 0.0)


def recall(ranked: Sequence[str], right: Right) -> float:
    return sum(word in right for word in ranked) / len(right)


def rated_recall(ranked: Sequence[str], right: Right) -> float:
    """Recall in which each translation weighs as much as it is common."""
    return sum(right.get(word, 0) for word in ranked) / (sum(right.values()) or 1)
