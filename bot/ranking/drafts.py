"""Merges identical translations before ranking, and defines the priority of the chat's own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from bot.notes import Note
from bot.records import Candidate, Kind
from bot.text.words import normalise_spacing


class Priority(IntEnum):
    """How strong a reason a row from the chat's corpus has to come first."""

    OWN_PICK = 5
    OWN_PICK_IN_OTHER_CASE = 4
    IMPORTED = 3
    IMPORTED_IN_OTHER_CASE = 2
    STORED_SENTENCES = 1
    NONE = 0

    @property
    def is_own_pick(self) -> bool:
        return self >= Priority.OWN_PICK_IN_OTHER_CASE


class LearnedRow(NamedTuple):
    """A candidate from the chat's memory or rules, and what speaks for and against it."""

    candidate: Candidate
    priority: Priority
    reason: Note | None
    objection: Note | None = None  # why it may not fit this message

    @property
    def text(self) -> str:
        return self.candidate.text


@dataclass(slots=True)
class Draft:
    """A row before it is checked, scored and placed."""

    text: str
    candidates: list[Candidate] = field(default_factory=list)
    learned: LearnedRow | None = None  # if the memory or the rules have this wording

    @property
    def engines(self) -> list[str]:
        """The engines that wrote it, as any of their hypotheses."""
        return [candidate.engine for candidate in self.candidates if candidate.is_from_engine]

    @property
    def is_learned(self) -> bool:
        """Whether the chat's memory or rules have this wording."""
        return not all(candidate.is_from_engine for candidate in self.candidates)

    @property
    def priority(self) -> Priority:
        return self.learned.priority if self.learned else Priority.NONE

    @property
    def objections(self) -> tuple[Note, ...]:
        """Why its stored wording may not fit. None hold if an engine has written the same."""
        objection = self.learned.objection if self.learned and not self.engines else None
        return (objection,) if objection else ()


def merge(learned: Sequence[LearnedRow], candidates: Sequence[Candidate]) -> list[Draft]:
    """Returns a draft for each wording. A stored translation keeps its own spacing."""
    drafts: dict[tuple[str, ...], Draft] = {}
    recalled = [row for row in learned if row.candidate.kind is Kind.MEMORY]
    for row in recalled:
        drafts.setdefault(_wording(row.text), Draft(row.text, [row.candidate], row))
    for candidate in candidates:
        draft = drafts.setdefault(_wording(candidate.text), Draft(candidate.text))
        if all(other.label != candidate.label for other in draft.candidates):
            draft.candidates.append(candidate)
    for row in learned:
        draft = drafts.setdefault(_wording(row.text), Draft(row.text))
        if not draft.learned:
            draft.learned = row
            draft.candidates.append(row.candidate)
    return list(drafts.values())


def _wording(text: str) -> tuple[str, ...]:
    """Returns the text's lines without differences of spacing."""
    return tuple(map(normalise_spacing, text.strip().splitlines()))
