"""One user's taste in one direction: the sum of the observations from their latest picks.

The same picks always give the same taste, whatever was added and removed on the way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.ranking.ngrams import Floats
from bot.ranking.taste import tally
from bot.ranking.taste.observations import (
    FIRST_ENGINE_KEY,
    FIRST_MODEL_PAIR_KEY,
    LENGTH_KEY,
    Observation,
    closeness_key,
    engine_key,
    model_pair_key,
)
from bot.ranking.taste.tally import Tally
from bot.ranking.wording import Keys
from bot.records import Candidate

# The long-term and the recent picks score a row. The latest show whether the user has changed.
LONG_TERM_PICKS, RECENT_PICKS, LATEST_PICKS = 1000, 40, 10
WINDOWS = LONG_TERM_PICKS, RECENT_PICKS, LATEST_PICKS

# Pseudo-counts: the evidence for having no preference that every key starts with.
WORDING_SMOOTHING = 1.5
ENGINE_SMOOTHING = 6
CLOSENESS_SMOOTHING = 8
LENGTH_SMOOTHING = 20
PRIOR_SMOOTHING = 3  # a prior counts half after this many wins and expected wins together
FORMALITY_DECAY = 0.7  # what a pick's formality counts, beside the next pick that showed one
SAME_MODEL_SHARE = 0.83  # five of five messages, or five in six in the long run
CONTRADICTION_SLOPE = -0.6  # about 1% of the replayed messages fall below it


class Performance(NamedTuple):
    """How an engine has done in a user's picks."""

    win_ratio: float  # its wins over the wins that were expected of it
    recent_win_ratio: float
    recent_closeness: float  # its mean z-score of chrF with the pick
    prior_share: float  # how much its prior still counts, from 1 down to 0


@dataclass(frozen=True, eq=False)
class Taste:
    """A user's preferences for n-grams, engines and formality."""

    picks: NDArray[np.int64]  # phrase ids, newest first
    pick_formalities: NDArray[np.int8]
    tallies: Sequence[Tally]  # one for each of `WINDOWS`
    formality: float = 0  # from -1, informal, to 1, formal
    has_changed: bool = False  # the latest picks contradict the older ones, which are set aside

    @property
    def has_picks(self) -> bool:
        return len(self.picks) > 0

    def differing_picks(self, picks: Sequence[int]) -> set[int]:
        """Returns the picks that enter or leave a window when the taste moves to `picks`."""
        own = self.picks.tolist()
        return {pick for size in WINDOWS for pick in set(picks[:size]) ^ set(own[:size])}

    def moved_to(self, picks: Sequence[int], observations: Mapping[int, Observation]) -> "Taste":
        """Returns the taste of other picks. It needs the observations of `differing_picks`."""
        own = self.picks.tolist()
        tallies = []
        for size, before in zip(WINDOWS, self.tallies, strict=True):
            old, new = set(own[:size]), set(picks[:size])
            added = [observations[pick].tally for pick in new - old]
            removed = [observations[pick].tally for pick in old - new]
            tallies.append(tally.updated(before, added, removed))
        known = dict(zip(own, self.pick_formalities.tolist(), strict=True))
        formalities = [
            known[pick] if pick in known else observations[pick].formality for pick in picks
        ]
        long_term, _, latest = tallies
        return Taste(
            np.array(picks, np.int64),
            np.array(formalities, np.int8),
            tallies,
            _decayed_mean(formalities),
            _contradicts(latest, long_term),
        )

    def preferences(self, keys: Keys) -> Floats:
        """Returns, for each n-gram, roughly the log odds that a row which has it is picked."""
        long_term, _ = self._tallies_in_use
        surplus, evidence = tally.look_up(long_term, keys)
        preferences: Floats = surplus / (evidence + WORDING_SMOOTHING)
        return preferences

    @property
    def length_preference(self) -> float:
        """Above 0 if the user picks longer rows than expected, and below 0 if shorter ones."""
        long_term, _ = self._tallies_in_use
        (surplus,), (evidence,) = tally.look_up(long_term, np.array([LENGTH_KEY], np.int32))
        return float(surplus / (evidence + LENGTH_SMOOTHING))

    def performances(self, corrections: Mapping[Candidate, float]) -> dict[Candidate, Performance]:
        """Returns how each candidate's engine has done. Its correction scales its expected wins."""
        long_term, recent = self._tallies_in_use
        win_keys = np.array([engine_key(candidate) for candidate in corrections], np.int32)
        closeness_keys = np.array([closeness_key(candidate) for candidate in corrections], np.int32)
        factors = np.array(list(corrections.values()))

        def win_ratios(window: Tally) -> Floats:
            surplus, expected = tally.look_up(window, win_keys)
            wins = surplus + expected
            ratios: Floats = (wins + ENGINE_SMOOTHING) / (expected * factors + ENGINE_SMOOTHING)
            return ratios

        z_score_sums, picks = tally.look_up(recent, closeness_keys)
        surplus_wins, expected_wins = tally.look_up(self.tallies[0], win_keys)
        evidence = expected_wins + (surplus_wins + expected_wins)
        columns = (
            win_ratios(long_term),
            win_ratios(recent),
            z_score_sums / (picks + CLOSENESS_SMOOTHING),
            PRIOR_SMOOTHING / (PRIOR_SMOOTHING + evidence),
        )
        return dict(
            zip(corrections, map(Performance._make, np.transpose(columns).tolist()), strict=True)
        )

    def are_same_model(self, one: str, other: str) -> bool:
        """Whether two engines have written the same so often that they must be one model."""
        return bool(self._same_model_keys) and model_pair_key(one, other) in self._same_model_keys

    @cached_property
    def _same_model_keys(self) -> set[int]:
        long_term = self.tallies[0]
        keys = long_term[0, long_term[0].searchsorted(np.int32(FIRST_MODEL_PAIR_KEY)) :]
        times_same, times_compared = tally.look_up(long_term, keys)
        return set(keys[times_same >= SAME_MODEL_SHARE * (times_compared + 1)].tolist())

    @property
    def _tallies_in_use(self) -> tuple[Tally, Tally]:
        """The long-term and the recent tally, or only the latest once the user has changed."""
        long_term, recent, latest = self.tallies
        return (latest, latest) if self.has_changed else (long_term, recent)


NO_TASTE = Taste(np.zeros(0, np.int64), np.zeros(0, np.int8), [tally.EMPTY] * len(WINDOWS))


def _decayed_mean(formalities: Sequence[int]) -> float:
    """Returns the mean formality of the picks that showed one, in which newer ones weigh more."""
    shown = [formality for formality in formalities if formality]
    total = sum(formality * FORMALITY_DECAY**age for age, formality in enumerate(shown))
    return (1 - FORMALITY_DECAY) * total


def _contradicts(latest: Tally, long_term: Tally) -> bool:
    """Whether the latest picks go against the older ones, in wording or in engines.

    It regresses the latest picks on the older preferences. A slope of 1 confirms those, and a
    slope of -1 reverses them.
    """
    for first_key, end_key, smoothing in (
        (0, LENGTH_KEY, WORDING_SMOOTHING),
        (FIRST_ENGINE_KEY, FIRST_MODEL_PAIR_KEY, ENGINE_SMOOTHING),
    ):
        keys = latest[0, (first_key <= latest[0]) & (latest[0] < end_key)]
        newer = tally.look_up(latest, keys)
        old_surplus, old_evidence = tally.look_up(long_term, keys) - newer
        preferences = old_surplus / (old_evidence + smoothing)
        surplus, evidence = newer
        slope = surplus @ preferences / (evidence @ preferences**2 + 2 * smoothing)
        if slope < CONTRADICTION_SLOPE:
            return True
    return False
