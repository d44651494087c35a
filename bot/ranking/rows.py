"""Merges candidates into rows, puts the rows in order and gives them stars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.notes import Note
from bot.ranking import checks, wishes
from bot.records import Request, Row
from bot.text.words import squeeze

# Scores closer than this are a tie, which the engines' own order settles.
SCORE_DIGITS = 9


@dataclass(slots=True)
class Draft:
    """A row before it has its place."""

    text: str
    engines: list[str] = field(default_factory=list)
    chosen: bool = False  # the user's own latest pick for this very text
    claim: int = 0  # of a remembered wording to come first among the sound rows
    faults: tuple[Note, ...] = ()
    unmet: tuple[Note, ...] = ()
    score: float = 0.0
    reasons: list[Note] = field(default_factory=list)


def merge(candidates: Mapping[str, str], remembered: Sequence[Draft]) -> list[Draft]:
    """One draft for each wording. A remembered text keeps its own spacing."""
    drafts: dict[tuple[str, ...], Draft] = {}
    for draft in remembered:
        drafts.setdefault(_wording(draft.text), draft)
    for engine, text in candidates.items():
        draft = drafts.setdefault(_wording(text), Draft(text))
        if engine not in draft.engines:
            draft.engines.append(engine)
    return list(drafts.values())


def check(request: Request, drafts: Sequence[Draft]) -> None:
    texts = [draft.text for draft in drafts]
    found = zip(drafts, checks.faults(request, texts), wishes.unmet(request, texts), strict=True)
    for draft, faults, unmet in found:
        draft.faults, draft.unmet = faults, unmet


def arrange(drafts: Sequence[Draft], pinned: str | None) -> list[Row]:
    """Best first. The first row is the answer, so only it can have three stars, even in a tie."""

    def place(draft: Draft) -> tuple[float, ...]:
        return (
            not draft.chosen,
            len(draft.faults),
            len(draft.unmet),
            -draft.claim,
            pinned not in draft.engines,
            -round(draft.score, SCORE_DIGITS),
        )

    ordered = sorted(drafts, key=place)
    rows = []
    for draft in ordered:
        problems = draft.faults + draft.unmet
        if draft is ordered[0]:
            stars = 2 if problems else 3
        else:
            stars = 1 if draft.faults or place(draft) == place(ordered[-1]) else 2
        pin = [Note("You pinned {engine}.", engine=e) for e in draft.engines if e == pinned]
        rows.append(Row(draft.text, tuple(draft.engines), stars, problems, (*pin, *draft.reasons)))
    return rows


def _wording(text: str) -> tuple[str, ...]:
    return tuple(map(squeeze, text.strip().splitlines()))
