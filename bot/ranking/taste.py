"""One user's taste in one direction: the sum of the lessons of their latest picks.

It is the same for the same picks, whatever was added and removed on the way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.ranking import tally
from bot.ranking.grams import Floats
from bot.ranking.lessons import FIRST_ENGINE_KEY, FIRST_TWIN_KEY, Lesson, engine_key, twin_key
from bot.ranking.tally import Ints, Tally

# The lasting and the recent picks score a row. The latest tell whether the user has changed.
WINDOWS = LASTING_PICKS, RECENT_PICKS, LATEST_PICKS = 1000, 40, 10

# The evidence for no preference that everything starts with.
WORDING_PRIOR = 1.5
ENGINE_PRIOR = 6
REGISTER_DECAY = 0.7  # what a pick's formality counts, beside the next pick that showed one
TWIN_SHARE = 0.83  # five of five messages, or five in six in the long run
CONTRADICTION = -0.6  # met by about 1% of messages in the replay streams


@dataclass(frozen=True, eq=False)
class Taste:
    picks: NDArray[np.int64]  # phrase ids, newest first
    registers: NDArray[np.int8]  # of each pick
    tallies: Sequence[Tally]  # for each window
    leaning: float = 0  # from -1, informal, to 1, formal
    changed: bool = False  # the latest picks contradict the older ones, which are set aside

    def needs(self, picks: Sequence[int]) -> set[int]:
        """The picks whose lessons `moved` reads."""
        had = self.picks.tolist()
        return {pick for size in WINDOWS for pick in {*picks[:size]} ^ {*had[:size]}}

    def moved(self, picks: Sequence[int], lessons: Mapping[int, Lesson]) -> "Taste":
        """The taste for these picks instead."""
        had, tallies = self.picks.tolist(), []
        for size, before in zip(WINDOWS, self.tallies, strict=True):
            old, new = {*had[:size]}, {*picks[:size]}
            added, removed = ([lessons[p].tally for p in ids] for ids in (new - old, old - new))
            tallies.append(tally.changed(before, added, removed))
        known = dict(zip(had, self.registers.tolist(), strict=True))
        registers = [known[pick] if pick in known else lessons[pick].register for pick in picks]
        return Taste(
            np.array(picks, np.int64),
            np.array(registers, np.int8),
            tallies,
            _leaning(registers),
            _contradicts(tallies[-1], tallies[0]),
        )

    def liking(self, keys: Ints) -> Floats:
        """Roughly, the log odds that a row with that n-gram wins."""
        surplus, evidence = tally.look_up(self._trusted[0], keys)
        liking: Floats = surplus / (evidence + WORDING_PRIOR)
        return liking

    def records(self, engines: Sequence[str], due: Floats) -> Floats:
        """[lasting or recent, engine]: its wins, over its `due` share of those expected of it."""
        keys = np.array([engine_key(engine) for engine in engines], np.int32)
        surplus, expected = np.stack([tally.look_up(part, keys) for part in self._trusted], 1)
        records: Floats = (surplus + expected + ENGINE_PRIOR) / (expected * due + ENGINE_PRIOR)
        return records

    def twins(self, one: str, other: str) -> bool:
        """Whether two engines write the same so often that they must be one model."""
        return bool(self._twin_keys) and twin_key(one, other) in self._twin_keys

    @cached_property
    def _twin_keys(self) -> set[int]:
        lasting = self.tallies[0]
        keys = lasting[0, lasting[0].searchsorted(np.int32(FIRST_TWIN_KEY)) :]
        same, both = tally.look_up(lasting, keys)
        return set(keys[same >= TWIN_SHARE * (both + 1)].tolist())

    @property
    def _trusted(self) -> tuple[Tally, Tally]:
        lasting, recent, latest = self.tallies
        return (latest, latest) if self.changed else (lasting, recent)


NO_TASTE = Taste(np.zeros(0, np.int64), np.zeros(0, np.int8), [tally.EMPTY] * len(WINDOWS))


def _leaning(registers: Sequence[int]) -> float:
    shown = [register for register in registers if register]
    return (1 - REGISTER_DECAY) * sum(r * REGISTER_DECAY**age for age, r in enumerate(shown))


def _contradicts(latest: Tally, lasting: Tally) -> bool:
    """Regresses the latest picks on the older liking: 1 bears it out, and -1 reverses it."""
    for low, high, prior in (
        (0, FIRST_ENGINE_KEY, WORDING_PRIOR),
        (FIRST_ENGINE_KEY, FIRST_TWIN_KEY, ENGINE_PRIOR),
    ):
        keys = latest[0, (low <= latest[0]) & (latest[0] < high)]
        surplus, evidence = new = tally.look_up(latest, keys)
        old = tally.look_up(lasting, keys) - new
        liking = old[0] / (old[1] + prior)
        if surplus @ liking < CONTRADICTION * (evidence @ liking**2 + 2 * prior):
            return True
    return False
