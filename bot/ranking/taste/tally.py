"""A sparse table of two sums for each key, in whole numbers, so that subtracting is exact."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bot.ranking.ngrams import Floats
from bot.ranking.wording import Keys

# Three rows: the keys in order, each key's surplus over chance, and the evidence for that.
Tally = NDArray[np.int32]

EMPTY: Tally = np.zeros((3, 0), np.int32)
_SCALE = 240  # amounts are stored as multiples of 1/240
_NEGATE_AMOUNTS = np.array([[1], [-1], [-1]], np.int32)


def entries(keys: ArrayLike, surplus: ArrayLike, evidence: ArrayLike) -> Tally:
    """Returns amounts for `updated` to add or remove. The keys may repeat, in any order."""
    amounts = np.rint(np.array([surplus, evidence]) * _SCALE)
    return np.concatenate([[keys], amounts]).astype(np.int32)


def updated(tally: Tally, added: Iterable[Tally], removed: Iterable[Tally]) -> Tally:
    """Returns the tally with entries added and removed. Keys whose sums are zero are dropped."""
    negated = (part * _NEGATE_AMOUNTS for part in removed)
    joined = np.concatenate([tally, *added, *negated], axis=1)
    if not joined.size:
        return EMPTY
    # A stable sort is quick on keys that are mostly in order already.
    joined = joined.take(joined[0].argsort(kind="stable"), axis=1)
    is_last_of_key = np.append(joined[0, 1:] != joined[0, :-1], True)
    summed: Tally = joined.cumsum(1, dtype=np.int32).compress(is_last_of_key, axis=1)
    summed[1:, 1:] -= summed[1:, :-1]
    summed[0] = joined[0].compress(is_last_of_key)
    is_nonzero = (summed[1] | summed[2]).astype(bool)
    return summed.compress(is_nonzero, axis=1)


def look_up(tally: Tally, keys: Keys) -> Floats:
    """Returns two rows: the surplus and the evidence of each key, or zeros for an unknown one."""
    if not tally.size:
        return np.zeros((2, len(keys)))
    nearest = tally.take(tally[0].searchsorted(keys), axis=1, mode="clip")
    amounts: Floats = np.where(nearest[0] == keys, nearest[1:], 0) / _SCALE
    return amounts
