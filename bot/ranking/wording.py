"""What sets the rows of one message apart: letters, words and word pairs, and formality."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.ranking.grams import HASH_BITS, Floats, Grams, Hashes
from bot.ranking.tally import Ints
from bot.text import formality

LETTER_ORDER = 3
WORD_ORDER = 2

# By kind: one to three letters, which catch endings and punctuation; a word; a word pair.
_WEIGHTS = np.array([1, 1, 1, 3, 1.5])
_WORD = LETTER_ORDER
# Short keys bound a taste's size. Words get longer ones, since Why? names them.
_KEY_BITS = 15
_WORD_KEY_BITS = 18


class Differences(NamedTuple):
    """A column for each n-gram that some row has more often than another."""

    keys: Ints
    weights: Floats
    excess: Floats  # whether each row is such a row, less the chance that the picked one is
    variance: Floats


def differences(letters: Grams, words: Grams, chances: Floats) -> Differences:
    """`chances` says how likely each row is to be picked; the rows are the first texts."""
    rows = len(chances)
    short = letters.orders.searchsorted(LETTER_ORDER + 1)
    few = words.orders.searchsorted(WORD_ORDER + 1)
    counts = np.concatenate([letters.counts[:rows, :short], words.counts[:rows, :few]], axis=1)
    more = counts > counts.min(0)
    contested = more.any(0).nonzero()[0]
    kinds = np.concatenate([letters.orders[:short], words.orders[:few] + _WORD])[contested] - 1
    hashes = np.concatenate([letters.hashes[:short], words.hashes[:few]])[contested]
    keys = (hashes >> HASH_BITS - _KEY_BITS).astype(np.int32)
    more = more.take(contested, axis=1)
    expected = chances @ more
    return Differences(
        np.where(kinds == _WORD, word_keys(hashes), keys),
        _WEIGHTS[kinds],
        more - expected,
        expected * (1 - expected),
    )


def word_keys(hashes: Hashes) -> Ints:
    return (hashes >> HASH_BITS - _WORD_KEY_BITS).astype(np.int32) | 1 << _WORD_KEY_BITS


def registers(texts: Sequence[str], language: str) -> Floats:
    """For translations of one message: 1 if formal, -1 if informal, and otherwise 0."""
    found = formality.of(texts, language)
    return np.array([("formal" in ways) - ("informal" in ways) for ways in found], float)
