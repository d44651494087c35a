"""Scores a lexicon against a gold standard, with the measures of Kim, Kwon and Seo (2015)."""

from collections.abc import Mapping, Sequence
from statistics import fmean

# A word's right translations, each with how often the corpus has it.
Counts = Mapping[str, int]


def scores(
    found: Mapping[str, Sequence[str]], gold: Mapping[str, Counts], cutoffs: Sequence[int]
) -> dict[str, float]:
    """Returns each measure's mean over the words of `gold`, under a name such as `recall@5`.

    `found` holds each word's translations, best first.
    """
    cases = [(found.get(word, ()), right) for word, right in gold.items()]
    means = {"MRR": fmean(reciprocal_rank(ranked, right) for ranked, right in cases)}
    for name, measure in (("accuracy", accuracy), ("recall", recall), ("RRC", rated_recall)):
        for cutoff in cutoffs:
            values = [measure(ranked[:cutoff], right) for ranked, right in cases]
            means[f"{name}@{cutoff}"] = fmean(values)
    return means


def accuracy(ranked: Sequence[str], right: Counts) -> float:
    """Returns 1 if any translation is right, and otherwise 0."""
    return float(any(translation in right for translation in ranked))


def reciprocal_rank(ranked: Sequence[str], right: Counts) -> float:
    """Returns 1 divided by the rank of the first right translation, or 0 if none is right."""
    for rank, translation in enumerate(ranked, 1):
        if translation in right:
            return 1 / rank
    return 0.0


def recall(ranked: Sequence[str], right: Counts) -> float:
    """Returns the share of the right translations that were found."""
    return len(right.keys() & ranked) / len(right)


def rated_recall(ranked: Sequence[str], right: Counts) -> float:
    """Returns the recall with each translation weighted by how often the corpus has it."""
    return sum(right.get(translation, 0) for translation in ranked) / sum(right.values())
