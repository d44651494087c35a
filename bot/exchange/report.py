"""Tells the user what an import added and what it skipped."""

import codecs
from dataclasses import dataclass, field

from bot.exchange.context import Skipped, SkipReason
from bot.notes import Note, PluralNote
from bot.records import Pair

MAX_PAIRS_NAMED = 6


@dataclass(slots=True)
class Report:
    """The outcome of one import."""

    glossary: bool  # whether the user asked for all entries to become terms
    valid: int = 0  # the entries that were added or were already there
    added_phrases: int = 0
    added_terms: int = 0
    skipped: dict[SkipReason, Skipped] = field(default_factory=dict)
    encoding: str | None = None
    pairs: tuple[Pair, ...] = ()

    @property
    def added(self) -> int:
        return self.added_phrases + self.added_terms

    def notes(self) -> list[Note]:
        """Returns the report as one sentence a line."""
        notes = self._added_notes()
        if duplicates := self.valid - self.added:
            notes.append(
                PluralNote(
                    "Skipped {count} entry that was already there.",
                    "Skipped {count} entries that were already there.",
                    count=duplicates,
                )
            )
        for reason, (count, first_line) in self.skipped.items():
            notes.append(_skipped_note(reason, count, first_line))
        if self.pairs:
            notes.append(self._languages_note())
        if self.encoding:
            notes.append(Note("Encoding: {name}.", name=codecs.lookup(self.encoding).name))
        return notes

    def _added_notes(self) -> list[Note]:
        phrases = PluralNote(
            "Added {count} phrase.", "Added {count} phrases.", count=self.added_phrases
        )
        terms = PluralNote("Added {count} term.", "Added {count} terms.", count=self.added_terms)
        if self.glossary:
            return [terms]
        return [phrases, terms] if self.added_terms else [phrases]

    def _languages_note(self) -> Note:
        named = [" → ".join(pair) for pair in self.pairs[:MAX_PAIRS_NAMED]]
        if len(self.pairs) > MAX_PAIRS_NAMED:
            named.append("…")
        return Note("Languages: {languages}.", languages=", ".join(named))


def _skipped_note(reason: SkipReason, count: int, line: int) -> Note:
    match reason:
        case SkipReason.EMPTY_SIDE:
            return PluralNote(
                "Skipped {count} entry with an empty side (line {line}).",
                "Skipped {count} entries with an empty side (the first at line {line}).",
                count=count,
                line=line,
            )
        case SkipReason.TOO_LONG:
            return PluralNote(
                "Skipped {count} entry that is too long (line {line}).",
                "Skipped {count} entries that are too long (the first at line {line}).",
                count=count,
                line=line,
            )
        case SkipReason.OTHER_LANGUAGE:
            return PluralNote(
                "Skipped {count} entry in another or an unknown language (line {line}).",
                "Skipped {count} entries in another or an unknown language"
                " (the first at line {line}).",
                count=count,
                line=line,
            )
        case SkipReason.EXTRA_CELLS:
            return PluralNote(
                "Skipped {count} entry with more cells than columns (line {line}).",
                "Skipped {count} entries with more cells than columns (the first at line {line}).",
                count=count,
                line=line,
            )
