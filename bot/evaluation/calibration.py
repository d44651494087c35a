"""Turns the gaps in chrF between engines into priors."""

from collections.abc import Mapping

import numpy as np

from bot.evaluation.scoring import Comparison
from bot.ranking.priors import STATED, Priors

# An engine's prior relative to the best one's, by the points of chrF that it is behind. The middle
# two are Firefox's and Argos's gaps to Google on FLORES, and the last continues their line.
PRIOR_BY_GAP = {0: 1, 4.5: 0.3, 11: 0.1, 25: 0.01}
MIN_PRIOR = 0.01
# A sample of this size counts as much as the stated prior.
PHRASES_FOR_HALF_WEIGHT = 50
# A measurement counts this much if it can't tell the leading engines apart.
TIE_DISCOUNT = 0.5

_BEFORE_MEASURING = Priors()


def priors_from(comparison: Comparison) -> dict[str, float]:
    """Returns a prior for each engine: a weighted geometric mean of the measured and the stated.

    Returns none for a lone engine, since a score only has meaning beside another.
    """
    scores = comparison.scores
    if len(scores) < 2:
        return {}
    best_chrf = max(each.chrf.score for each in scores.values())
    relative = {
        engine: _relative_prior(best_chrf - each.chrf.score) for engine, each in scores.items()
    }
    best_prior = _prior_of_best(relative)
    leaders = [engine for engine, each in scores.items() if not each.behind_best]

    priors = {}
    for engine in scores:
        weight = comparison.phrases / (comparison.phrases + PHRASES_FOR_HALF_WEIGHT)
        if engine in leaders and len(leaders) > 1:
            weight *= TIE_DISCOUNT
        measured = best_prior * relative[engine]
        prior = measured**weight * _BEFORE_MEASURING.of(engine) ** (1 - weight)
        priors[engine] = max(round(prior, 3), MIN_PRIOR)
    return priors


def _relative_prior(gap: float) -> float:
    log_priors = np.log(list(PRIOR_BY_GAP.values()))
    return float(np.exp(np.interp(gap, list(PRIOR_BY_GAP), log_priors)))


def _prior_of_best(relative: Mapping[str, float]) -> float:
    """Returns the prior that fixes the scale, which is at most 1.

    The best of the engines with a stated prior gets the highest of those priors. So the best of
    weak engines stays weak, and an unproven one is placed by its gap to a known one.
    """
    known = [engine for engine in relative if engine in STATED] or list(relative)
    best_known = max(relative[engine] for engine in known)
    return min(1, _BEFORE_MEASURING.best(known) / best_known)
