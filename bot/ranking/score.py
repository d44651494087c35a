"""Scores rows by minimum Bayes risk decoding (Kumar and Byrne, 2004), with chrF as the utility.

The signals give each row a probability p of being picked, by a softmax. A row's score is its
expected similarity to the pick: score(i) = Σ p(j) · chrF(i, j). That beats taking the likeliest
row, which is often an odd one that wins often and loses badly. The cost is quadratic in the rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.notes import Note
from bot.ranking.drafts import Draft
from bot.ranking.features import Features
from bot.ranking.ngrams import Floats
from bot.ranking.signals import SIGNALS
from bot.ranking.taste.model import Taste
from bot.records import NearMatch, Request

_WEIGHTS = np.array([signal.weight for signal in SIGNALS])


class Score(NamedTuple):
    """A row's score, and the sentences that explain it."""

    value: float
    reasons: tuple[Note, ...]


def score_rows(
    rows: Sequence[Draft],
    request: Request,
    user: int,
    taste: Taste,
    near_matches: Sequence[NearMatch],
) -> list[Score]:
    """Returns the score of each row, from 0 to 1."""
    features = Features(rows, request.pair.target, user, taste, near_matches)
    signals = np.array([signal.measure(features) for signal in SIGNALS])
    values = features.similarity @ _softmax(_WEIGHTS @ signals)
    return [Score(value, _reasons(features, row)) for row, value in enumerate(values.tolist())]


def _softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max())
    probabilities: Floats = odds / odds.sum()
    return probabilities


def _reasons(features: Features, row: int) -> tuple[Note, ...]:
    return tuple(
        reason for signal in SIGNALS if signal.explain for reason in signal.explain(features, row)
    )
