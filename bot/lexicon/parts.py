"""Decides which phrases go into the lexicon's next part.

A part holds the links from one range of a direction's phrases. Building the lexicon in parts
bounds the time and memory of each step, and a changed phrase outdates only its own part.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from bot.lexicon.extraction import PhraseTexts

MAX_COVERED_PHRASES = 200_000  # the latest of a direction
# So few phrases align poorly alone, so their part is built again with those that follow.
FEW_PHRASES = 300
ABOVE_ALL_IDS = 2**63 - 1

# The constants of the estimate in `_work`.
_OVERHEAD_BYTES = 20
_LONGEST_SENTENCE_BYTES = 600
_SPLITTING_WORK = 60
_BYTES_PER_ALIGNING_WORK = 4

# Yields the phrases whose ids are strictly between two others, newest first.
ReadBetween = Callable[[int, int], Iterable[PhraseTexts]]


class Part(NamedTuple):
    """A range of phrases whose links are stored."""

    id: int
    first: int  # the id of its oldest phrase
    last: int  # the id of its newest phrase
    size: int  # in phrases
    stale: bool  # whether one of its phrases has been deleted since


class Plan(NamedTuple):
    """The phrases for a new part, newest first."""

    phrases: list[PhraseTexts]
    fills_gap: bool  # false if the budget ran out before the next older part was reached


def plan_next(parts: Sequence[Part], read_between: ReadBetween, budget: int) -> Plan:
    """Returns the newest phrases that no current part covers, as far as the budget of work goes.

    `parts` are those that exist, newest first.
    """
    older = [part for part in parts if not part.stale]
    gap_end, covered = ABOVE_ALL_IDS, 0
    while covered < MAX_COVERED_PHRASES:
        gap_start = older[0].last if older else 0
        phrases, budget_left = _take(read_between(gap_start, gap_end), budget)
        if budget_left < 0:
            return Plan(phrases, fills_gap=False)
        if phrases:
            phrases += _from_small_parts(older, read_between, len(phrases), budget_left)
            return Plan(phrases, fills_gap=True)
        if not older:
            break
        part = older.pop(0)
        gap_end = part.first
        covered += part.size
    return Plan([], fills_gap=True)


def _from_small_parts(
    older: Sequence[Part], read_between: ReadBetween, new_phrases: int, budget: int
) -> list[PhraseTexts]:
    """Returns the phrases of the older parts that a new one absorbs, so that parts stay few.

    It absorbs each next part that is no larger than itself, while the budget lasts.
    """
    absorbed: list[PhraseTexts] = []
    for part in older:
        if part.size > max(FEW_PHRASES, new_phrases + len(absorbed)):
            break
        end = absorbed[-1].id if absorbed else part.last + 1
        phrases, budget = _take(read_between(part.first - 1, end), budget)
        if budget < 0:
            break
        absorbed += phrases
    return absorbed


def _take(phrases: Iterable[PhraseTexts], budget: int) -> tuple[list[PhraseTexts], int]:
    """Returns the phrases up to the first that overspends the budget, and what is left of it."""
    taken = []
    for phrase in phrases:
        taken.append(phrase)
        budget -= _work(phrase)
        if budget < 0:
            break
    return taken, budget


def _work(phrase: PhraseTexts) -> int:
    """Returns an estimate of the time that extraction spends on a phrase, in arbitrary units.

    Splitting grows with the phrase's length, and aligning with the square of a sentence's.
    """
    length = len(phrase.source.encode()) + len(phrase.target.encode())
    sentence_length = min(length, _LONGEST_SENTENCE_BYTES)
    work_per_byte = _SPLITTING_WORK + sentence_length // _BYTES_PER_ALIGNING_WORK
    return (length + _OVERHEAD_BYTES) * work_per_byte
