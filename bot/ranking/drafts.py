"""Merges candidates that have the same wording, so that each wording is ranked once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.memory.exact_matches import ExactMatch, Priority
from bot.records import Candidate
from bot.text.words import normalise_spacing


@dataclass(slots=True)
class Draft:
    """A row before it is checked, scored and placed."""

    text: str
    candidates: list[Candidate] = field(default_factory=list)
    exact_match: ExactMatch | None = None  # if the memory has this wording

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
        return self.exact_match.priority if self.exact_match else Priority.NONE


def merge(matches: Sequence[ExactMatch], candidates: Sequence[Candidate]) -> list[Draft]:
    """Returns a draft for each wording. A stored translation keeps its own spacing."""
    drafts: dict[tuple[str, ...], Draft] = {}
    for match in matches:
        text = match.candidate.text
        drafts.setdefault(_wording(text), Draft(text, [match.candidate], match))
    for candidate in candidates:
        draft = drafts.setdefault(_wording(candidate.text), Draft(candidate.text))
        if all(other.label != candidate.label for other in draft.candidates):
            draft.candidates.append(candidate)
    return list(drafts.values())


def _wording(text: str) -> tuple[str, ...]:
    """Returns the text's lines without differences of spacing."""
    return tuple(map(normalise_spacing, text.strip().splitlines()))
