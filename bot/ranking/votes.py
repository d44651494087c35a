"""Counts the votes for each row. One model has one vote, however many candidates it wrote."""

import operator
from collections import defaultdict
from collections.abc import Callable, Sequence

from bot.records import Candidate, Kind

_SAME_MODELS = {"libretranslate": "argos"}

SECOND_HYPOTHESIS_WEIGHT = 0.3  # beside the model's first
RULES_WEIGHT = 3.0  # a row from the chat's rules starts as likely as three engines that agree


def model(candidate: Candidate) -> str:
    """Returns the name of the model behind a candidate. Some engines serve the same models."""
    return _SAME_MODELS.get(candidate.engine, candidate.engine)


def count(
    rows: Sequence[Sequence[Candidate]], are_same_model: Callable[[str, str], bool] = operator.eq
) -> list[dict[Candidate, float]]:
    """Returns the votes of each row's candidates, leaving out a model's repeats within a row.

    A model's votes over all rows add up to the weight of its best hypothesis.
    """
    voters = [_one_for_each_model(row, are_same_model) for row in rows]
    weights: dict[str, list[float]] = defaultdict(list)
    for row in voters:
        for candidate in row:
            weights[model(candidate)].append(_weight(candidate))
    scales = {name: max(own) / sum(own) for name, own in weights.items()}
    return [{each: _weight(each) * scales[model(each)] for each in row} for row in voters]


def _weight(candidate: Candidate) -> float:
    """Returns how likely a candidate is to be picked, where an engine's best hypothesis has 1."""
    weight = RULES_WEIGHT if candidate.kind is Kind.RULES else 1.0
    if candidate.rank > 1:
        weight *= SECOND_HYPOTHESIS_WEIGHT / (candidate.rank - 1)
    return weight


def _one_for_each_model(
    candidates: Sequence[Candidate], are_same_model: Callable[[str, str], bool]
) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=_weight, reverse=True):
        name = model(candidate)
        if not any(name == other or are_same_model(name, other) for other in map(model, kept)):
            kept.append(candidate)
    return kept
