"""Works out what one pick shows about its user's taste.

The result depends on that pick alone, so an undo can work it out again and subtract it.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bot.ranking import ngrams, votes, wording
from bot.ranking.ngrams import Floats
from bot.ranking.taste import tally
from bot.ranking.taste.tally import Tally
from bot.records import Candidate, Kind, Phrase, Row
from bot.text import chrf
from bot.text.words import normalise_spacing, tokens

MAX_CHARACTERS = 600  # of each row
MAX_ROWS = 12
MAX_COMPARED_MODELS = 12

EDIT_WEIGHT = 2.0
# People tap the first row too readily. At full weight, whatever leads would keep itself first.
FIRST_ROW_WEIGHT = 0.7

# A tally's keys are, in this order: n-grams, length, engines' closeness, engines' wins, and pairs
# of models.
LENGTH_KEY = 1 << 27
FIRST_CLOSENESS_KEY = 1 << 28
FIRST_ENGINE_KEY = 1 << 29
FIRST_MODEL_PAIR_KEY = 1 << 30

_Entry = tuple[int, float, float]  # a key, its surplus and its evidence


class Observation(NamedTuple):
    """What one pick adds to a taste."""

    tally: Tally
    formality: int  # 1 if the pick was more formal than the other rows, -1 if less, else 0


def engine_key(candidate: Candidate) -> int:
    """Returns the key for the wins of a candidate's engine. Each rank has a key of its own."""
    return FIRST_ENGINE_KEY | (zlib.crc32(candidate.label.encode()) >> 3)


def closeness_key(candidate: Candidate) -> int:
    """Returns the key for how close the candidate's engine comes to what the user picks."""
    return FIRST_CLOSENESS_KEY | (zlib.crc32(candidate.label.encode()) >> 4)


def model_pair_key(one: str, other: str) -> int:
    """Returns the key for how often two models write the same."""
    return FIRST_MODEL_PAIR_KEY | (zlib.crc32("\n".join(sorted((one, other))).encode()) >> 2)


def observe(pick: Phrase) -> Observation:
    """Returns the n-grams, engines and formality that the pick preferred to its other rows."""
    target = normalise_spacing(pick.target)
    shown_texts = [normalise_spacing(row.text) for row in pick.shown]
    place = shown_texts.index(target) if target in shown_texts else None
    others = [row for i, row in enumerate(pick.shown) if i != place][: MAX_ROWS - 1]
    if not others:
        return Observation(tally.EMPTY, 0)
    chosen = Row(target, ()) if place is None else pick.shown[place]
    rows = [chosen, *others]
    texts = [normalise_spacing(row.text[:MAX_CHARACTERS]) for row in rows]
    row_votes = np.array([sum(row.values()) for row in votes.count([r.candidates for r in rows])])
    # A typed wording has no votes, and counts as likely as one engine's.
    odds = np.where(row_votes > 0, row_votes, 1)
    probabilities = odds / odds.sum()
    differences = _differences(texts, probabilities)
    formalities = wording.formalities(texts, pick.pair.target)

    winner = 0 if place is not None else _nearest_to_first(differences)
    # A row that lost for its formality says nothing more about its engine.
    competing_votes = np.where(formalities == formalities[winner], row_votes, 0)
    weight = _weight(place)
    entries = [
        _length(texts, probabilities),
        *_engine_wins(rows, competing_votes, winner, min(weight, 1)),
        *_engine_closeness(rows, texts, competing_votes),
        *_model_agreements(rows),
    ]
    parts = [
        tally.entries(
            differences.keys, weight * differences.excess[0], weight * differences.variance
        ),
        tally.entries(*zip(*entries, strict=True)),
    ]
    return Observation(np.hstack(parts), int(np.sign(formalities[0] - formalities[1:].mean())))


def _weight(place: int | None) -> float:
    """Returns how much a pick counts, by its place among the rows. A typed wording has none."""
    if place is None:
        return EDIT_WEIGHT
    return FIRST_ROW_WEIGHT if place == 0 else 1


def _differences(texts: Sequence[str], probabilities: Floats) -> wording.Differences:
    return wording.differences(
        ngrams.count([ngrams.characters(text) for text in texts], wording.CHARACTER_ORDER),
        ngrams.count([ngrams.words(tokens(text)) for text in texts], wording.WORD_ORDER),
        probabilities,
    )


def _nearest_to_first(differences: wording.Differences) -> int:
    """Returns the index of the row that differs least from the first one."""
    distances = abs(differences.excess[1:] - differences.excess[0]) @ differences.weights
    return 1 + int(distances.argmin())


def _engine_wins(
    rows: Sequence[Row], row_votes: Floats, winner: int, weight: float
) -> Iterator[_Entry]:
    """Yields each engine's win beyond what its votes predicted. One with no rival has none."""
    for i, expected in enumerate((row_votes / row_votes.sum()).tolist()):
        if 0 < expected < 1:
            won = 1 if i == winner else 0
            for candidate in rows[i].candidates:
                yield engine_key(candidate), weight * (won - expected), weight * expected


def _engine_closeness(
    rows: Sequence[Row], texts: Sequence[str], row_votes: Floats
) -> Iterator[_Entry]:
    """Yields each engine's chrF with the pick, as a z-score among the engines that competed.

    Unlike a win, this also tells a narrow loss from a bad one.
    """
    similarities = chrf.matrix(texts[:1], texts)[0].tolist()
    competing = {
        candidate: similarity
        for row, similarity, vote in zip(rows, similarities, row_votes, strict=True)
        for candidate in row.candidates
        if vote and candidate.kind is not Kind.MEMORY
    }
    if len(set(competing.values())) > 1:
        values = np.array(list(competing.values()))
        z_scores = (values - values.mean()) / values.std()
        for candidate, z_score in zip(competing, z_scores.tolist(), strict=True):
            yield closeness_key(candidate), z_score, 1


def _length(texts: Sequence[str], probabilities: Floats) -> _Entry:
    """Returns how much longer the pick, which is the first text, was than expected."""
    lengths = wording.relative_lengths(texts, probabilities)
    return LENGTH_KEY, float(lengths[0]), float(probabilities @ lengths**2)


def _model_agreements(rows: Sequence[Row]) -> Iterator[_Entry]:
    """Yields, for each pair of models, whether they wrote the same."""
    row_of = {
        votes.model(candidate): i
        for i, row in enumerate(rows)
        for candidate in row.candidates
        if candidate.kind is Kind.ENGINE
    }
    # Where every engine agrees, the message was easy, and shows no likeness between two of them.
    if len(set(row_of.values())) > 1:
        for one, other in combinations(sorted(row_of)[:MAX_COMPARED_MODELS], 2):
            yield model_pair_key(one, other), row_of[one] == row_of[other], 1
