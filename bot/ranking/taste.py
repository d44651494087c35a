"""One user's taste in one direction: the sum of the lessons of their latest picks.

It is the same for the same picks, whatever was added and removed on the way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.ranking import tally
from bot.ranking.grams import Floats
from bot.ranking.lessons import FIRST_ENGINE_KEY, FIRST_TWIN_KEY, Lesson, engine_key, twin_key
from bot.ranking.tally import Ints, Tally

LASTING_PICKS = 1000
RECENT_PICKS = 10

# Evidence for no preference that everything starts with, in picks.
WORDING_PRIOR = 1.5
ENGINE_PRIOR = 6
REGISTER_DECAY = 0.7  # what a pick's formality counts, beside the next pick that showed one
TWIN_SHARE = 0.83  # five of five messages, or five in six in the long run
CONTRADICTION = -0.6  # met by 1% of messages in the replay streams, where nobody changes taste


@dataclass(frozen=True, eq=False)
class Taste:
    picks: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))  # newest first
    registers: NDArray[np.int8] = field(default_factory=lambda: np.zeros(0, np.int8))  # of each
    recent: Tally = field(default_factory=lambda: tally.EMPTY)
    lasting: Tally = field(default_factory=lambda: tally.EMPTY)
    leaning: float = 0  # from -1, informal, to 1, formal
    changed: bool = False  # the recent picks contradict the older ones, which are set aside

    def needs(self, picks: Sequence[int]) -> set[int]:
        """The picks whose lessons `moved` reads."""
        had = self.picks.tolist()
        return ({*picks} ^ {*had}) | ({*picks[:RECENT_PICKS]} ^ {*had[:RECENT_PICKS]})

    def moved(self, picks: Sequence[int], lessons: Mapping[int, Lesson]) -> "Taste":
        """The taste for these picks instead."""

        def summed(before: Tally, size: int) -> Tally:
            old, new = {*self.picks[:size].tolist()}, {*picks[:size]}
            added = [lessons[pick].tally for pick in new - old]
            return tally.total([before, *added], [lessons[pick].tally for pick in old - new])

        known = dict(zip(self.picks.tolist(), self.registers.tolist(), strict=True))
        registers = [known[pick] if pick in known else lessons[pick].register for pick in picks]
        recent, lasting = summed(self.recent, RECENT_PICKS), summed(self.lasting, LASTING_PICKS)
        changed = _contradicts(recent, lasting)
        ids, marks = np.array(picks, np.int64), np.array(registers, np.int8)
        return Taste(ids, marks, recent, lasting, _leaning(registers), changed)

    def _counts(self, keys: Ints) -> Floats:
        """[window, amount, key]: the surplus and the evidence, lasting and then recent."""
        recent = tally.look_up(self.recent, keys)
        return np.array([recent if self.changed else tally.look_up(self.lasting, keys), recent])

    def liking(self, keys: Ints) -> Floats:
        """[window, key]: the log odds, roughly, that the user prefers a row with that n-gram."""
        counts = self._counts(keys)
        return counts[:, 0] / (counts[:, 1] + WORDING_PRIOR)

    def records(self, engines: Sequence[str]) -> Floats:
        """[window, engine]: its wins, over the wins that chance would give it."""
        counts = self._counts(np.array([engine_key(engine) for engine in engines], np.int32))
        return 1 + counts[:, 0] / (counts[:, 1] + ENGINE_PRIOR)

    def twins(self, one: str, other: str) -> bool:
        """Whether two engines write the same so often that they must be one model."""
        return bool(self._twin_keys) and twin_key(one, other) in self._twin_keys

    @cached_property
    def _twin_keys(self) -> set[int]:
        keys = self.lasting[0, self.lasting[0].searchsorted(np.int32(FIRST_TWIN_KEY)) :]
        same, both = tally.look_up(self.lasting, keys)
        return set(keys[same >= TWIN_SHARE * (both + 1)].tolist())


def _leaning(registers: Sequence[int]) -> float:
    shown = [register for register in registers if register]
    return (1 - REGISTER_DECAY) * sum(r * REGISTER_DECAY**age for age, r in enumerate(shown))


def _contradicts(recent: Tally, lasting: Tally) -> bool:
    """Regresses the recent picks on the older liking: 1 bears it out, and -1 reverses it."""
    for low, high, prior in (
        (0, FIRST_ENGINE_KEY, WORDING_PRIOR),
        (FIRST_ENGINE_KEY, FIRST_TWIN_KEY, ENGINE_PRIOR),
    ):
        keys = recent[0, (low <= recent[0]) & (recent[0] < high)]
        surplus, evidence = new = tally.look_up(recent, keys)
        old = tally.look_up(lasting, keys) - new
        liking = old[0] / (old[1] + prior)
        if surplus @ liking < CONTRADICTION * (evidence @ liking**2 + 3 * prior):
            return True
    return False
