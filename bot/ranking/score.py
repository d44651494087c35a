"""Scores rows by minimum Bayes risk decoding (Kumar and Byrne, 2004), with chrF as the utility.

The signals give each row a probability p of being picked, by a softmax. A row's score is its
expected similarity to the pick: score(i) = Σ p(j) · chrF(i, j). That beats taking the likeliest
row, which is often an odd one that wins often and loses badly. The cost is quadratic in the rows.
"""

from typing import NamedTuple

import numpy as np

from bot.notes import Note
from bot.ranking.features import Features
from bot.ranking.ngrams import Floats
from bot.ranking.signals import SIGNALS

# A small bonus for the row's own probability, since near misses are worth less to a reader
# than chrF makes them.
OWN_PROBABILITY_WEIGHT = 0.03

_WEIGHTS = np.array([signal.weight for signal in SIGNALS])


class Score(NamedTuple):
    """A row's score, and the sentences that explain it."""

    value: float
    reasons: tuple[Note, ...] = ()
    figures: tuple[Note, ...] = ()


def score_rows(features: Features) -> list[Score]:
    """Returns the score of each row, from 0 to about 1."""
    signals = np.array([signal.measure(features) for signal in SIGNALS])
    probabilities = _softmax(_WEIGHTS @ signals)
    values = features.similarity @ probabilities + OWN_PROBABILITY_WEIGHT * probabilities
    return [_explained(value, features, row) for row, value in enumerate(values.tolist())]


def _softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max())
    probabilities: Floats = odds / odds.sum()
    return probabilities


def _explained(value: float, features: Features, row: int) -> Score:
    reasons: list[Note] = []
    figures: list[Note] = []
    for signal in SIGNALS:
        if signal.explain:
            reasons += signal.explain(features, row)
        if signal.quantify:
            figures += signal.quantify(features, row)
    return Score(value, tuple(reasons), tuple(figures))
