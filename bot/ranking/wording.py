"""Measures how a message's translations differ in n-grams, length and formality."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.ranking import ngrams
from bot.ranking.ngrams import HASH_BITS, Floats, Hashes
from bot.text import formality

CHARACTER_ORDER = 3  # long enough for endings and punctuation
WORD_ORDER = 2

Keys = NDArray[np.int32]  # what a taste stores n-grams under

# By type of n-gram: one, two and three characters; a word; a word pair.
_WEIGHTS = np.array([1, 1, 1, 3, 1.5])
_WORD_TYPE = CHARACTER_ORDER
# Short keys bound a taste's size. Words get longer ones, since Why? names them.
_KEY_BITS = 15
_WORD_KEY_BITS = 18
# These keep a character or two from counting as a difference in length.
_LENGTH_SMOOTHING = 5
_SMALLEST_LENGTH_SPREAD = 0.02


class Differences(NamedTuple):
    """A column for each n-gram that some rows have more often than others."""

    keys: Keys
    weights: Floats
    excess: Floats  # for each row: 1 if it has more of it, less the chance that the pick does
    variance: Floats


def differences(
    characters: ngrams.Counts, words: ngrams.Counts, probabilities: Floats
) -> Differences:
    """Returns the n-grams in which the rows differ, given each row's probability of being picked.

    The rows are the first texts of `characters` and `words`.
    """
    rows = len(probabilities)
    short = characters.orders.searchsorted(CHARACTER_ORDER + 1)
    counts = np.concatenate([characters.counts[:rows, :short], words.counts[:rows]], axis=1)
    has_more = counts > counts.min(0)
    differing = has_more.any(0).nonzero()[0]
    types = np.concatenate([characters.orders[:short], words.orders + _WORD_TYPE])[differing] - 1
    hashes = np.concatenate([characters.hashes[:short], words.hashes])[differing]
    has_more = has_more.take(differing, axis=1)
    expected = probabilities @ has_more
    return Differences(
        keys=np.where(types == _WORD_TYPE, _word_keys(hashes), _top_bits(hashes, _KEY_BITS)),
        weights=_WEIGHTS[types],
        excess=has_more - expected,
        variance=expected * (1 - expected),
    )


def word_keys(words: Sequence[str]) -> Keys:
    """Returns the key that `differences` gives to each word."""
    return _word_keys(ngrams.unigram_hashes(ngrams.words(words)))


def relative_lengths(texts: Sequence[str], probabilities: Floats) -> Floats:
    """Returns each row's length as a z-score among the rows, kept between -2 and 2."""
    logs = np.log([len(text) + _LENGTH_SMOOTHING for text in texts])
    deviations = logs - probabilities @ logs
    spread = np.sqrt(probabilities @ deviations**2) + _SMALLEST_LENGTH_SPREAD
    z_scores: Floats = np.clip(deviations / spread, -2, 2)
    return z_scores


def formalities(texts: Sequence[str], language: str) -> Floats:
    """Returns, for each translation of one message, 1 if formal, -1 if informal, or else 0."""
    found = formality.of(texts, language)
    return np.array([int("formal" in each) - int("informal" in each) for each in found], float)


def _word_keys(hashes: Hashes) -> Keys:
    return _top_bits(hashes, _WORD_KEY_BITS) | (1 << _WORD_KEY_BITS)


def _top_bits(hashes: Hashes, bits: int) -> Keys:
    return (hashes >> (HASH_BITS - bits)).astype(np.int32)
