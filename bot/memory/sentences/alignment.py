"""Finds which sentences of a stored phrase translate each other, by meaning and in any order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.text import chrf

Vectors = NDArray[np.float32]  # a row for each sentence, as long as the sentence has tokens

MIN_SIMILARITY = 0.45
MIN_MARGIN = 0.05  # over any other way to pair the same source or the same target
MIN_GAIN_BY_MERGING = 0.02  # two sentences together must fit clearly better than one of them

MIN_CHRF = 0.3
MIN_CHRF_MARGIN = 0.15


class _Link(NamedTuple):
    similarity: float
    sources: range
    targets: range


def by_embeddings(sources: Vectors, targets: Vectors) -> dict[int, range]:
    """Returns the target sentence, or the two, that translate each source sentence alone.

    It takes the most similar pairs first (competitive linking; Melamed, 2000). A sentence that is
    merged with its neighbour, or whose pairing is in doubt, is left out.
    """
    links = sorted(_possible_links(sources, targets), key=lambda link: -link.similarity)
    taken, clear = [], []
    while links and links[0].similarity >= MIN_SIMILARITY:
        best, *others = links
        rivals = [link for link in others if _shares_one_side(link, best)]
        taken.append(best)
        if not rivals or best.similarity - rivals[0].similarity >= MIN_MARGIN:
            clear.append(best)
        links = [link for link in others if not any(_shared_sides(link, best))]

    # A target sentence with no source left for it may be a part of its neighbour's translation.
    left_over = set(range(len(targets))).difference(*(link.targets for link in taken))
    if sum(len(link.sources) for link in taken) < len(sources):
        left_over.clear()
    return {
        link.sources.start: link.targets
        for link in clear
        if len(link.sources) == 1
        and left_over.isdisjoint({link.targets.start - 1, link.targets.stop})
    }


def by_translation(translation: str, targets: Sequence[str]) -> range | None:
    """Returns the target sentence that is clearly closest to an engine's translation, if any.

    This is the idea of Bleualign (Sennrich and Volk, 2010), and needs no meaning model.
    """
    scores = chrf.matrix([translation], targets)[0]
    best = int(scores.argmax())
    runner_up = np.delete(scores, best).max(initial=0)
    if scores[best] >= MIN_CHRF and scores[best] - runner_up >= MIN_CHRF_MARGIN:
        return range(best, best + 1)
    return None


def _possible_links(sources: Vectors, targets: Vectors) -> list[_Link]:
    """Returns each pairing of one sentence with one, or with two that fit better than either."""
    single = _runs(sources, 1) @ _runs(targets, 1).T
    links = []
    for source_count, target_count in ((1, 1), (1, 2), (2, 1)):
        similarities = _runs(sources, source_count) @ _runs(targets, target_count).T
        for i, j in np.argwhere(similarities >= MIN_SIMILARITY - MIN_MARGIN).tolist():
            similarity = float(similarities[i, j])
            gain = similarity - single[i : i + source_count, j : j + target_count].max()
            if source_count == target_count or gain >= MIN_GAIN_BY_MERGING:
                runs = range(i, i + source_count), range(j, j + target_count)
                links.append(_Link(similarity, *runs))
    return links


def _runs(vectors: Vectors, count: int) -> Vectors:
    """Returns a unit vector for each sentence, or for each two neighbouring ones."""
    sums = vectors if count == 1 else vectors[:-1] + vectors[1:]
    unit_vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return unit_vectors


def _shares_one_side(link: _Link, other: _Link) -> bool:
    shares_source, shares_target = _shared_sides(link, other)
    return shares_source != shares_target


def _shared_sides(link: _Link, other: _Link) -> tuple[bool, bool]:
    """Whether the links have a source sentence in common, and whether a target sentence."""
    shared_sources = set(link.sources).intersection(other.sources)
    shared_targets = set(link.targets).intersection(other.targets)
    return bool(shared_sources), bool(shared_targets)
