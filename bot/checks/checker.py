"""Faults that put a row last, whatever the other engines say."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.checks import constraints, language, shape
from bot.checks.numbers import comparison
from bot.checks.numbers.parsing import Numbers
from bot.checks.outline import Outline
from bot.notes import Note
from bot.records import Request
from bot.text import spans

_SHOWN = 60  # characters of a lost span
_EMOJI_STYLE = "\ufe0f"  # asks for an emoji in colour; engines add and drop it


class Problems(NamedTuple):
    """What the checks found in one row."""

    errors: tuple[Note, ...] = ()  # it differs from the message, as in a number or a link
    violations: tuple[Note, ...] = ()  # it goes against the chat's glossary or formality


class Checker:
    """Checks the translations of one message."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def check(self, texts: Sequence[str]) -> list[Problems]:
        """Returns the problems of each text."""
        errors, violations = faults(self._request, texts), constraints.unmet(self._request, texts)
        return list(map(Problems, errors, violations))


def faults(request: Request, texts: Sequence[str]) -> list[tuple[Note, ...]]:
    """What is broken in each of the texts."""
    source, target = request.pair
    places = spans.protected(request.text, request.verbatim)
    kept = Counter(request.text[start:end].rstrip(_EMOJI_STYLE) for start, end in places)
    prose = spans.without_protected(request.text, request.verbatim) if kept else request.text
    # A span that was changed is one fault; its digits and letters make no more.
    rows = [spans.without_protected(text, request.verbatim) if kept else text for text in texts]

    lost = [_lost(kept, text) for text in texts]
    foreign = language.faults(prose, request.pair, rows)
    numbers = Numbers(prose, source)
    wrong = [comparison.fault(numbers, Numbers(row, target)) for row in rows]
    misshapen = shape.faults(
        Outline(request.text, prose, source),
        [Outline(text, row, target) for text, row in zip(texts, rows, strict=True)],
        [note is None for note in foreign],
    )
    found = zip(foreign, misshapen, lost, wrong, strict=True)
    return [tuple(note for note in notes if note) for notes in found]


def _lost(kept: Counter[str], text: str) -> Note | None:
    for span, times in kept.items():
        # "@bo99" is not in "@bo999".
        named = span[-1].isalnum() and spans.ADDRESS.fullmatch(span)
        if text.count(span) < times or (named and not _ends(text, span)):
            return Note("{text} is missing.", text=span[:_SHOWN] + "…" * (len(span) > _SHOWN))
    return None


def _ends(text: str, span: str) -> bool:
    return any(not re.match("[A-Za-z0-9_]", rest) for rest in text.split(span)[1:])
