"""Which words of a sentence pair translate each other.

IBM model 2, with both directions trained to agree. Word order is learned from the pairs at hand,
so nothing here depends on the languages.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Words = Sequence[str]
Link = tuple[str, str]
Indices = NDArray[np.int32]
Weights = NDArray[np.float32]

MAX_CELLS = 2_000_000  # source words × target words that are in memory at once
ROUNDS = 3
STEM = 4  # letters; the forms of a word share what is learned about it
BANDS = 12  # of distance from the diagonal
SMOOTHING = 5.0  # keeps a rare word from claiming its whole sentence
UNMATCHED = 1e-3  # the weight of having no counterpart


def align(pairs: Sequence[tuple[Words, Words]], sure: float) -> list[dict[Link, float]]:
    """Each pair's links with their likelihoods, where those are above `sure`."""
    cells = sum(len(source) * len(target) for source, target in pairs)
    if cells > MAX_CELLS and len(pairs) > 1:
        # Every other pair, so that both halves are alike even if the pairs are in some order.
        links: list[dict[Link, float]] = [{}] * len(pairs)
        links[::2], links[1::2] = align(pairs[::2], sure), align(pairs[1::2], sure)
        return links
    return _align(pairs, sure) if cells else [{} for _ in pairs]


def _align(pairs: Sequence[tuple[Words, Words]], sure: float) -> list[dict[Link, float]]:
    sources = list(chain.from_iterable(source for source, _ in pairs))
    targets = list(chain.from_iterable(target for _, target in pairs))
    pair, left, right, band = _cells(pairs)
    couple, source, target = _couples(sources, targets, left, right)

    # Words are first expected near the diagonal, which is all that a few pairs can go by.
    order = (BANDS / np.arange(BANDS, 2 * BANDS)).astype(np.float32)
    agreed = _shares(order[band], left, 0)
    cells_in_band = np.bincount(band, minlength=BANDS)
    for _ in range(ROUNDS):
        counts = _sums(agreed, couple) + (source == target)
        placed = order[band]
        agreed = _shares(_shares(counts, source, SMOOTHING)[couple] * placed, right, UNMATCHED)
        agreed *= _shares(_shares(counts, target, SMOOTHING)[couple] * placed, left, UNMATCHED)
        np.sqrt(agreed, out=agreed)
        order[:] = (np.bincount(band, agreed, BANDS) + 1) / (cells_in_band + 1)
        order /= order[cells_in_band > 0].max()

    links: list[dict[Link, float]] = [{} for _ in pairs]
    kept = np.flatnonzero(agreed > sure)
    columns = (cells[kept].tolist() for cells in (pair, left, right, agreed))
    for n, i, j, likelihood in zip(*columns, strict=True):
        links[n][sources[i], targets[j]] = likelihood
    return links


def _cells(pairs: Sequence[tuple[Words, Words]]) -> tuple[Indices, Indices, Indices, Indices]:
    """Every source word against every target word of its pair: the pair, both places, the band."""
    heights = np.array([len(source) for source, _ in pairs], np.int32)
    widths = np.array([len(target) for _, target in pairs], np.int32)
    pair = np.repeat(np.arange(len(pairs), dtype=np.int32), heights * widths)
    within = np.arange(len(pair), dtype=np.int32) - _starts(heights * widths)[pair]
    left, right = np.divmod(within, widths[pair])
    left += _starts(heights)[pair]
    right += _starts(widths)[pair]
    distance = np.abs(_places(heights)[left] - _places(widths)[right])
    return pair, left, right, (distance * BANDS).astype(np.int32)


def _couples(
    sources: Words, targets: Words, left: Indices, right: Indices
) -> tuple[Indices, Indices, Indices]:
    """The number of each cell's couple of stems, and each couple's two stems."""
    stems: dict[str, int] = {}
    numbers = {
        w: stems.setdefault(w[:STEM], len(stems)) for w in dict.fromkeys([*sources, *targets])
    }
    cells = np.array([numbers[word] * len(stems) for word in sources])[left]
    cells += np.array([numbers[word] for word in targets])[right]
    # Like np.unique with its inverse, in half the memory.
    order = np.argsort(cells)
    cells = cells[order]
    is_new = np.append(True, cells[1:] != cells[:-1])
    couple = np.empty_like(left)
    couple[order] = np.cumsum(is_new, dtype=np.int32) - 1
    source, target = np.divmod(cells[is_new], len(stems))
    return couple, source.astype(np.int32), target.astype(np.int32)


def _starts(lengths: Indices) -> Indices:
    return np.cumsum(lengths, dtype=np.int32) - lengths


def _places(lengths: Indices) -> Weights:
    """How far through its sentence each word is, from 0 to 1."""
    within = np.arange(lengths.sum()) - np.repeat(_starts(lengths), lengths)
    places: Weights = ((within + 0.5) / np.repeat(lengths, lengths)).astype(np.float32)
    return places


def _sums(weights: Weights, groups: Indices) -> Weights:
    return np.bincount(groups, weights).astype(np.float32)


def _shares(weights: Weights, groups: Indices, rest: float) -> Weights:
    """Each weight as a share of its group's sum plus `rest`."""
    return weights / (_sums(weights, groups) + rest)[groups]
