"""What one pick teaches. It depends on that pick alone, so an undo can work it out again."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bot.ranking import grams, tally, votes, wording
from bot.ranking.grams import Floats
from bot.ranking.tally import Tally
from bot.records import Phrase, Row
from bot.text.words import squeeze, tokens

MAX_LETTERS = 600
MAX_ROWS = 12
MAX_COMPARED_ENGINES = 12

EDIT_WEIGHT = 2.0
# People tap the first row too readily. At full weight, whatever leads keeps itself first.
FIRST_ROW_WEIGHT = 0.7

# Keys above the wording's: an engine's record, and how often two engines write the same.
FIRST_ENGINE_KEY = 1 << 29
FIRST_TWIN_KEY = 1 << 30


class Lesson(NamedTuple):
    tally: Tally
    register: int  # 1 if the pick was more formal than its rivals, -1 if less, else 0


def engine_key(engine: str) -> int:
    return FIRST_ENGINE_KEY | zlib.crc32(engine.encode()) >> 3


def twin_key(one: str, other: str) -> int:
    return FIRST_TWIN_KEY | zlib.crc32("\n".join(sorted((one, other))).encode()) >> 2


def lesson(pick: Phrase) -> Lesson:
    target = squeeze(pick.target)
    place = next((i for i, row in enumerate(pick.shown) if squeeze(row.text) == target), None)
    rivals = [row for i, row in enumerate(pick.shown) if i != place][: MAX_ROWS - 1]
    if not rivals:
        return Lesson(tally.EMPTY, 0)
    rows = [Row(target, ()) if place is None else pick.shown[place], *rivals]
    texts = [squeeze(row.text[:MAX_LETTERS]) for row in rows]
    voices = votes.independent([row.engines for row in rows])
    support = np.array([sum(row.values()) or 1.0 for row in voices])
    found = wording.differences(
        grams.count([grams.letters(text) for text in texts], wording.LETTER_ORDER),
        grams.count([grams.words(tokens(text)) for text in texts], wording.WORD_ORDER),
        support / support.sum(),
    )
    registers = wording.registers(texts, pick.pair.target)
    weight = EDIT_WEIGHT if place is None else FIRST_ROW_WEIGHT if place == 0 else 1

    # Typed wording is a win for the row that it is nearest to.
    winner = 0
    if place is None:
        winner = 1 + int((abs(found.excess[1:] - found.excess[0]) @ found.weights).argmin())
    # A row that lost for its formality says nothing more about its engine.
    chances = support * (registers == registers[winner]) * [bool(row) for row in voices]
    records = [*_records(rows, chances, winner, min(weight, 1)), *_agreements(rows)]
    learned = [tally.entries(found.keys, weight * found.excess[0], weight * found.variance)]
    if records:
        learned.append(tally.entries(*zip(*records, strict=True)))
    return Lesson(np.hstack(learned), int(np.sign(registers[0] - registers[1:].mean())))


def _records(
    rows: Sequence[Row], chances: Floats, winner: int, weight: float
) -> Iterator[tuple[int, float, float]]:
    """Only engines that were shown beside a rival win or lose."""
    for i, expected in enumerate((chances / chances.sum()).tolist()):
        if 0 < expected < 1:
            for engine in rows[i].engines:
                yield engine_key(engine), weight * ((i == winner) - expected), weight * expected


def _agreements(rows: Sequence[Row]) -> Iterator[tuple[int, float, float]]:
    places = {
        votes.model(engine): i
        for i, row in enumerate(rows)
        for engine in row.engines
        if votes.is_vote(engine)
    }
    # Where every engine agrees, the message was easy, and shows no likeness between two of them.
    if len(set(places.values())) > 1:
        for one, other in combinations(sorted(places)[:MAX_COMPARED_ENGINES], 2):
            yield twin_key(one, other), places[one] == places[other], 1
