"""Two sums for each key, in whole numbers, so that what was added can be taken away exactly."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.ranking.grams import Floats

Ints = NDArray[np.int32]
# Three rows: the keys in order, how far picks exceeded chance, and how much evidence there was.
Tally = Ints

EMPTY: Tally = np.zeros((3, 0), np.int32)
_UNIT = 240
_NEGATED = np.array([[1], [-1], [-1]], np.int32)


def entries(keys: ArrayLike, surplus: ArrayLike, evidence: ArrayLike) -> Tally:
    """Something to be summed by `changed`; its keys may repeat, in any order."""
    amounts = np.rint(np.array([surplus, evidence]) * _UNIT)
    return np.concatenate([[keys], amounts]).astype(np.int32)


def changed(tally: Tally, added: Iterable[Tally], removed: Iterable[Tally]) -> Tally:
    """Keys whose sums come to nothing are dropped, so a removed part leaves no trace."""
    joined = np.concatenate([tally, *added, *(part * _NEGATED for part in removed)], axis=1)
    if not joined.size:
        return EMPTY
    # A stable sort is quick on keys that are mostly in order already.
    joined = joined.take(joined[0].argsort(kind="stable"), axis=1)
    last = np.append(joined[0, 1:] != joined[0, :-1], True)
    summed: Tally = joined.cumsum(1, dtype=np.int32).compress(last, axis=1)
    summed[1:, 1:] -= summed[1:, :-1]
    summed[0] = joined[0].compress(last)
    return summed.compress((summed[1] | summed[2]).astype(bool), axis=1)


def look_up(tally: Tally, keys: Ints) -> Floats:
    """Two rows: the surplus and the evidence of each key."""
    if not tally.size:
        return np.zeros((2, len(keys)))
    found = tally.take(tally[0].searchsorted(keys), axis=1, mode="clip")
    amounts: Floats = found[1:] * ((found[0] == keys) / _UNIT)
    return amounts
