"""Finds which words of a sentence and its translation translate each other.

The method is IBM model 2 (Brown and others, 1993), trained by expectation maximisation with both
directions made to agree (Liang, Taskar and Klein, 2006). Word order is learned from the sentences
at hand, so nothing here depends on the languages.

Each sentence pair is a matrix with a cell for each source word and target word. The cells of all
matrices are kept in flat arrays, so that a training step is a few NumPy calls.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = Sequence[str]
SentencePair = tuple[Words, Words]
Link = tuple[str, str]  # a source word and a target word
Indices = NDArray[np.int32]
Weights = NDArray[np.float32]

MAX_CELLS = 2_000_000  # in memory at once
ITERATIONS = 3
STEM_LETTERS = 4
DISTANCE_BINS = 12  # for a cell's distance from its matrix's diagonal
SMOOTHING = 5.0  # keeps a rare word from being linked to its whole sentence
NULL_WEIGHT = 1e-3  # of a word's having no translation in its sentence


class _Cells(NamedTuple):
    """Arrays with an entry for each cell."""

    sentence: Indices
    source_word: Indices  # the position among the source words of all sentences
    target_word: Indices
    distance_bin: Indices


class _StemPairs(NamedTuple):
    """The distinct combinations of a source stem and a target stem, which are numbered."""

    of_cell: Indices  # each cell's stem pair
    source_stem: Indices  # each stem pair's source stem
    target_stem: Indices


def stem(word: str) -> str:
    """Returns the word's first letters, by which its inflected forms share what is learned."""
    return word[:STEM_LETTERS]


def align(sentences: Sequence[SentencePair], min_probability: float) -> list[dict[Link, float]]:
    """Returns each sentence pair's links with their probabilities, if above `min_probability`."""
    links: list[dict[Link, float]] = [{} for _ in sentences]
    cell_count = sum(len(source) * len(target) for source, target in sentences)
    if cell_count == 0:
        return links
    if cell_count > MAX_CELLS and len(sentences) > 1:
        # Every other sentence, so that both halves are alike even if the input is sorted.
        links[::2] = align(sentences[::2], min_probability)
        links[1::2] = align(sentences[1::2], min_probability)
        return links

    source_words = list(chain.from_iterable(source for source, _ in sentences))
    target_words = list(chain.from_iterable(target for _, target in sentences))
    cells = _cells(sentences)
    probabilities = _train(cells, _stem_pairs(source_words, target_words, cells))
    kept = np.flatnonzero(probabilities > min_probability)
    for sentence, source, target, probability in zip(
        cells.sentence[kept].tolist(),
        cells.source_word[kept].tolist(),
        cells.target_word[kept].tolist(),
        probabilities[kept].tolist(),
        strict=True,
    ):
        links[sentence][source_words[source], target_words[target]] = probability
    return links


def _train(cells: _Cells, stems: _StemPairs) -> Weights:
    """Returns for each cell the probability that its two words translate each other."""
    # Links are first expected near the diagonal, which is all that a few sentences can go by.
    distortion = (DISTANCE_BINS / np.arange(DISTANCE_BINS, 2 * DISTANCE_BINS)).astype(np.float32)
    probabilities = _normalise(distortion[cells.distance_bin], cells.source_word, 0)
    cells_per_bin = np.bincount(cells.distance_bin, minlength=DISTANCE_BINS)
    for _ in range(ITERATIONS):
        counts = _sum_by_group(probabilities, stems.of_cell)
        counts[stems.source_stem == stems.target_stem] += 1  # probably a name or a cognate
        target_given_source = _normalise(counts, stems.source_stem, SMOOTHING)
        source_given_target = _normalise(counts, stems.target_stem, SMOOTHING)

        # The geometric mean of both directions, computed in place to save memory.
        prior = distortion[cells.distance_bin]
        probabilities = _normalise(
            target_given_source[stems.of_cell] * prior, cells.target_word, NULL_WEIGHT
        )
        probabilities *= _normalise(
            source_given_target[stems.of_cell] * prior, cells.source_word, NULL_WEIGHT
        )
        np.sqrt(probabilities, out=probabilities)

        links_per_bin = np.bincount(cells.distance_bin, probabilities, DISTANCE_BINS)
        distortion[:] = (links_per_bin + 1) / (cells_per_bin + 1)
        distortion /= distortion[cells_per_bin > 0].max()
    return probabilities


def _cells(sentences: Sequence[SentencePair]) -> _Cells:
    source_lengths = np.array([len(source) for source, _ in sentences], np.int32)
    target_lengths = np.array([len(target) for _, target in sentences], np.int32)
    matrix_sizes = source_lengths * target_lengths
    sentence = np.repeat(np.arange(len(sentences), dtype=np.int32), matrix_sizes)
    index_in_matrix = np.arange(len(sentence), dtype=np.int32) - _offsets(matrix_sizes)[sentence]
    source_word, target_word = np.divmod(index_in_matrix, target_lengths[sentence])
    source_word += _offsets(source_lengths)[sentence]
    target_word += _offsets(target_lengths)[sentence]
    distance = _relative_positions(source_lengths)[source_word]
    distance -= _relative_positions(target_lengths)[target_word]
    distance_bin = (np.abs(distance) * DISTANCE_BINS).astype(np.int32)
    return _Cells(sentence, source_word, target_word, distance_bin)


def _stem_pairs(source_words: Words, target_words: Words, cells: _Cells) -> _StemPairs:
    stem_numbers: dict[str, int] = {}
    number_of = {}
    for word in dict.fromkeys([*source_words, *target_words]):
        number_of[word] = stem_numbers.setdefault(stem(word), len(stem_numbers))
    stem_count = len(stem_numbers)

    # One integer encodes both stems of a cell.
    codes = np.array([number_of[word] * stem_count for word in source_words])[cells.source_word]
    codes += np.array([number_of[word] for word in target_words])[cells.target_word]

    # This is np.unique with its inverse, in half the memory.
    order = np.argsort(codes)
    codes = codes[order]
    is_first = np.append(True, codes[1:] != codes[:-1])
    of_cell = np.empty_like(cells.source_word)
    of_cell[order] = np.cumsum(is_first, dtype=np.int32) - 1

    source_stem, target_stem = np.divmod(codes[is_first], stem_count)
    return _StemPairs(of_cell, source_stem.astype(np.int32), target_stem.astype(np.int32))


def _offsets(lengths: Indices) -> Indices:
    """Returns where each of several sequences starts when they are put end to end."""
    return np.cumsum(lengths, dtype=np.int32) - lengths


def _relative_positions(lengths: Indices) -> Weights:
    """Returns how far through its sentence each word is, from 0 to 1."""
    index_in_sentence = np.arange(lengths.sum()) - np.repeat(_offsets(lengths), lengths)
    positions: Weights = ((index_in_sentence + 0.5) / np.repeat(lengths, lengths)).astype(
        np.float32
    )
    return positions


def _sum_by_group(weights: Weights, groups: Indices) -> Weights:
    return np.bincount(groups, weights).astype(np.float32)


def _normalise(weights: Weights, groups: Indices, extra_weight: float) -> Weights:
    """Returns each weight divided by the sum of its group's weights and `extra_weight`."""
    return weights / (_sum_by_group(weights, groups) + extra_weight)[groups]
