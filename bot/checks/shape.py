"""Faults that show in a text's outline: it is cut off, loops, or has more than it should."""

from collections.abc import Sequence
from statistics import median

from rapidfuzz.distance import Indel

from bot.checks import chatter
from bot.checks.loops import loops
from bot.checks.outline import SENTENCE_BREAK, SLACK, Outline
from bot.notes import Note

# Limits on a row's size, as a share of the size expected.
_TOO_SHORT = 0.5
_LACKS_SENTENCE = 0.75
_BREAKS_OFF = 0.88


def faults(source: Outline, rows: Sequence[Outline], sound: Sequence[bool]) -> list[Note | None]:
    """The fault in each row's outline. `sound` tells which rows the other checks have passed.

    Rows are never counted: one whole row shows up any number that are cut off.
    """
    looping = [row.size > 0.9 * source.size and loops(source.text, row.text) for row in rows]
    whole = [
        row
        for row, ok, looped in zip(rows, sound, looping, strict=True)
        if ok and not looped and _is_like(source, row)
    ]
    return [
        Note("It repeats itself.")
        if looped
        else _fault(source, row, [other for other in whole if other is not row])
        for row, looped in zip(rows, looping, strict=True)
    ]


def _is_like(source: Outline, row: Outline) -> bool:
    return (
        row.lines == source.lines
        and row.finished >= source.stopped
        and 0.7 < row.size / source.size < 1.5
    )


def _fault(source: Outline, row: Outline, others: list[Outline]) -> Note | None:
    # Other rows show how wordy this message is in the target language, but may all be wrong.
    peers = [other.size for other in others if other.sentences >= min(source.sentences, 2)]
    expected = source.size ** (1 / 3) * median(peers) ** (2 / 3) if peers else source.size
    ratio = row.size / expected
    if chatter.adds(source, row, ratio, others):
        return Note("It adds text that the original doesn't have.")
    if _is_cut_off(source, row, ratio, others):
        return Note("Part of the message seems to be missing.")
    if row.lines < source.lines:
        return Note("Line breaks are missing.")
    if chatter.answers(source, row, others):
        return Note("The original asks a question, and this doesn't.")
    return None


def _is_cut_off(source: Outline, row: Outline, ratio: float, others: list[Outline]) -> bool:
    if ratio < _TOO_SHORT or (ratio < _LACKS_SENTENCE and row.sentences < source.sentences):
        return True
    if source.stopped and not row.finished and source.size > 2 * SLACK:
        return ratio < (1 if row.sentences < source.sentences else _BREAKS_OFF)
    # A short phrase may rightly shrink: "See you tomorrow" is "Bis morgen".
    open_ended = not (row.stopped or source.stopped) and source.size > 3 * SLACK
    suspect = row.sentences < source.sentences or open_ended
    return ratio < _BREAKS_OFF and suspect and any(_is_part(source, row, other) for other in others)


def _is_part(source: Outline, row: Outline, whole: Outline) -> bool:
    """Whether the row reads like one end of another, which suits the source better."""
    suits = whole.sentences == source.sentences > 1 or row.size * whole.size < 1.1 * source.size**2
    if row.size > 0.85 * whole.size or not suits:
        return False
    text = whole.lower
    breaks = [match.end() for match in SENTENCE_BREAK.finditer(text)]
    parts = {text[: len(row.lower)]: 0.8}  # each with the least similarity that counts
    if breaks and row.sentences < source.sentences:
        nearest = min(breaks, key=lambda cut: abs(cut - len(row.lower)))
        parts |= {text[:nearest]: 0.7, text[breaks[0] :]: 0.7}
    entire = Indel.normalized_similarity(row.lower, text)
    return any(
        Indel.normalized_similarity(row.lower, part) > max(least, entire + 0.08)
        for part, least in parts.items()
    )
