"""Counts the n-grams of several texts at once. chrF, BLEU and wording all read these counts."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Symbols = NDArray[np.uint32]
Hashes = NDArray[np.uint64]

# An n-gram is one sortable number: its order, then its hash, then the text that it is from.
HASH_BITS = 50
_TEXT_BITS = 10
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


class Grams(NamedTuple):
    """A column for each distinct n-gram."""

    hashes: Hashes  # the same in every run
    orders: NDArray[np.intp]
    counts: NDArray[np.float32]  # a row for each text


def letters(text: str) -> Symbols:
    """With a space at each end, so that the first and last words have edges like the others."""
    return np.frombuffer(f" {text} ".encode("utf-32-le"), np.uint32)


def words(tokens: Sequence[str]) -> Symbols:
    return np.fromiter(map(zlib.crc32, map(str.encode, tokens)), np.uint32, len(tokens))


def count(texts: Sequence[Symbols], max_order: int) -> Grams:
    """The n-grams of up to 1,024 texts, the shortest first."""
    lengths = np.array([len(text) for text in texts])
    symbols = np.concatenate([*texts, np.zeros(max_order, np.uint32)]).astype(np.uint64)
    size = len(symbols) - max_order
    hashes = np.empty((max_order, size), np.uint64)
    rolling = np.zeros(size, np.uint64)
    for start in range(max_order):
        rolling = hashes[start] = (rolling + symbols[start : start + size]) * _MULTIPLIER
    orders = np.arange(1, max_order + 1, dtype=np.uint64)[:, None]
    owners = np.arange(len(texts), dtype=np.uint64).repeat(lengths)
    room = (lengths.cumsum().repeat(lengths) - np.arange(size)).astype(np.uint64)
    grams = orders << HASH_BITS | hashes >> 64 - HASH_BITS
    found = (grams << _TEXT_BITS | owners)[room >= orders]
    found.sort()

    grams = found >> _TEXT_BITS
    first = np.ones(len(found), bool)
    first[1:] = grams[1:] != grams[:-1]
    keys = grams[first]
    cells = (found & ((1 << _TEXT_BITS) - 1)).astype(np.intp) * len(keys) + first.cumsum() - 1
    counts = np.bincount(cells, minlength=len(texts) * len(keys)).reshape(len(texts), len(keys))
    return Grams(
        keys & (1 << HASH_BITS) - 1, (keys >> HASH_BITS).astype(np.intp), counts.astype(np.float32)
    )


def unigrams(symbols: Symbols) -> Hashes:
    """The hash that `count` gives to each symbol alone."""
    return symbols.astype(np.uint64) * _MULTIPLIER >> np.uint64(64 - HASH_BITS)


def by_order(grams: Grams, max_order: int) -> NDArray[np.float32]:
    """Multiplying counts by this sums them for each order."""
    return np.eye(max_order, dtype=np.float32).take(grams.orders - 1, axis=0)
