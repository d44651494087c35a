"""Merges candidates into rows, puts the rows in order and gives them stars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from bot.notes import Note
from bot.ranking import checks, wishes
from bot.records import MEMORY, Request, Row
from bot.text.words import squeeze

# Scores closer than this are a tie, which the engines' own order settles.
SCORE_DIGITS = 9


class Claim(IntEnum):
    """Why a remembered wording should come first, strongest first."""

    CHOSEN = 0
    CHOSEN_IN_OTHER_CASE = 1
    IMPORTED = 2
    IMPORTED_IN_OTHER_CASE = 3
    NONE = 4


class Recalled(NamedTuple):
    text: str
    claim: Claim
    reason: Note


@dataclass(slots=True)
class Draft:
    """A row before it has its place."""

    text: str
    engines: list[str] = field(default_factory=list)
    claim: Claim = Claim.NONE
    score: float = 0.0
    reasons: list[Note] = field(default_factory=list)


def merge(candidates: Mapping[str, str], recalled: Sequence[Recalled]) -> list[Draft]:
    """One draft for each wording. A remembered text keeps its own spacing."""
    drafts: dict[tuple[str, ...], Draft] = {}
    for text, claim, reason in recalled:
        drafts.setdefault(_wording(text), Draft(text, [MEMORY], claim, reasons=[reason]))
    for engine, text in candidates.items():
        draft = drafts.setdefault(_wording(text), Draft(text))
        if engine not in draft.engines:
            draft.engines.append(engine)
    return list(drafts.values())


def arrange(request: Request, drafts: Sequence[Draft], pinned: str | None) -> list[Row]:
    texts = [draft.text for draft in drafts]
    faults, unmet = checks.faults(request, texts), wishes.unmet(request, texts)
    places = [
        (
            draft.claim != Claim.CHOSEN,
            len(faults[i]),
            len(unmet[i]),
            draft.claim,
            pinned not in draft.engines,
            -round(draft.score, SCORE_DIGITS),
        )
        for i, draft in enumerate(drafts)
    ]
    order = sorted(range(len(drafts)), key=places.__getitem__)
    rows = []
    for i in order:
        draft = drafts[i]
        stars = 3 if i == order[0] else 1 if places[i] == places[order[-1]] else 2
        if faults[i]:
            stars = min(stars, 2 if i == order[0] else 1)
        pin = [Note("You pinned {engine}.", engine=e) for e in draft.engines if e == pinned]
        reasons = (*pin, *draft.reasons)
        rows.append(Row(draft.text, tuple(draft.engines), stars, faults[i] + unmet[i], reasons))
    return rows


def _wording(text: str) -> tuple[str, ...]:
    return tuple(map(squeeze, text.strip().splitlines()))
