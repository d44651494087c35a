"""Counts the character or word n-grams of several texts at once, by hash, with numpy."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Symbols = NDArray[np.uint32]  # a text as a number for each character, or for each word
Hashes = NDArray[np.uint64]

HASH_BITS = 50
_TEXT_BITS = 10
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


class Counts(NamedTuple):
    """The distinct n-grams of some texts, shortest first, with a column for each."""

    hashes: Hashes  # the same in every run
    orders: NDArray[np.intp]  # the n of each
    counts: NDArray[np.float32]  # a row for each text


def characters(text: str) -> Symbols:
    """Returns a text's code points, with a space at each end so that all words have edges."""
    return np.frombuffer(f" {text} ".encode("utf-32-le"), np.uint32)


def words(tokens: Sequence[str]) -> Symbols:
    """Returns a checksum for each token."""
    return np.fromiter(map(zlib.crc32, map(str.encode, tokens)), np.uint32, len(tokens))


def count(texts: Sequence[Symbols], max_order: int) -> Counts:
    """Counts the n-grams of up to 1,024 texts, for each n from 1 to `max_order`."""
    occurrences = _occurrences(texts, max_order)
    occurrences.sort()
    ngrams = occurrences >> np.uint64(_TEXT_BITS)
    text_numbers = (occurrences & ((1 << _TEXT_BITS) - 1)).astype(np.intp)
    is_first = np.ones(len(ngrams), bool)
    is_first[1:] = ngrams[1:] != ngrams[:-1]
    distinct = ngrams[is_first]
    columns = is_first.cumsum() - 1
    cells = text_numbers * len(distinct) + columns
    counts = np.bincount(cells, minlength=len(texts) * len(distinct))
    return Counts(
        hashes=distinct & np.uint64((1 << HASH_BITS) - 1),
        orders=(distinct >> HASH_BITS).astype(np.intp),
        counts=counts.reshape(len(texts), len(distinct)).astype(np.float32),
    )


def unigram_hashes(symbols: Symbols) -> Hashes:
    """Returns the hash that `count` gives to each symbol alone."""
    return (symbols.astype(np.uint64) * _MULTIPLIER) >> np.uint64(64 - HASH_BITS)


def _occurrences(texts: Sequence[Symbols], max_order: int) -> Hashes:
    """Returns a sortable number for each n-gram in each text: its order, its hash and its text."""
    lengths = np.array([len(text) for text in texts])
    size = int(lengths.sum())
    symbols = np.concatenate([*texts, np.zeros(max_order, np.uint32)]).astype(np.uint64)
    hashes = np.empty((max_order, size), np.uint64)
    rolling = np.zeros(size, np.uint64)
    for offset in range(max_order):
        rolling = (rolling + symbols[offset : offset + size]) * _MULTIPLIER
        hashes[offset] = rolling
    orders = np.arange(1, max_order + 1, dtype=np.uint64)[:, None]
    ngrams = (orders << HASH_BITS) | (hashes >> (64 - HASH_BITS))
    text_numbers = np.arange(len(texts), dtype=np.uint64).repeat(lengths)
    symbols_left = (lengths.cumsum().repeat(lengths) - np.arange(size)).astype(np.uint64)
    occurrences: Hashes = ((ngrams << _TEXT_BITS) | text_numbers)[symbols_left >= orders]
    return occurrences
