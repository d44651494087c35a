"""Lists the checks, and runs them on the rows of one message."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.checks import (
    chatter,
    formality,
    glossary_terms,
    language,
    line_breaks,
    loops,
    names,
    negation,
    numbers,
    protected_spans,
    questions,
    truncation,
)
from bot.checks.meaning import unrelated
from bot.checks.meaning.comparison import Comparison
from bot.checks.numbers import order
from bot.checks.parsed_text import Check, ParsedMessage, ParsedRow, each_row
from bot.checks.peers import against_peers
from bot.notes import Note
from bot.records import Request

# These find an engine that strays from the message's form, which a person may do on purpose.
_check_form = against_peers(chatter.check, truncation.check, line_breaks.check, questions.check)

# A row's notes are shown in the order of these lists. README.md says how to add a check.
ERROR_CHECKS: tuple[Check, ...] = (
    language.check,
    each_row(loops.check),
    _check_form,
    each_row(protected_spans.check),
    each_row(numbers.check),
    order.check,
    negation.check,
    names.check,
)
VIOLATION_CHECKS: tuple[Check, ...] = (
    each_row(glossary_terms.check),
    formality.check,
)


class Problems(NamedTuple):
    """What the checks found in one row."""

    errors: tuple[Note, ...] = ()  # it differs from the message, as in a number or a link
    violations: tuple[Note, ...] = ()  # it goes against the chat's glossary or formality


class Checker:
    """Checks the translations of one message.

    It keeps what it has learned about each text. When a row is added, only that row is analysed,
    and only the comparison between the rows runs again.
    """

    def __init__(self, request: Request) -> None:
        self._message = ParsedMessage(request)
        self._rows: dict[str, ParsedRow] = {}

    def check(
        self, texts: Sequence[str], meanings: Comparison | None = None, own: Collection[str] = ()
    ) -> list[Problems]:
        """Returns the problems of each text. They can depend on which other texts are given.

        Without `meanings`, nothing is checked for meaning. The texts in `own` are the user's choice
        for this message, and are not checked for form.
        """
        for text in texts:
            if text not in self._rows:
                self._rows[text] = ParsedRow(text, self._message)
        rows = [self._rows[text] for text in texts]
        meaning_checks = [unrelated.check_with(meanings)] if meanings else []
        errors = self._run([*ERROR_CHECKS, *meaning_checks], rows, own)
        violations = self._run(VIOLATION_CHECKS, rows, own)
        return list(map(Problems, errors, violations))

    def _run(
        self, checks: Sequence[Check], rows: Sequence[ParsedRow], own: Collection[str]
    ) -> list[tuple[Note, ...]]:
        """Returns, for each row, the notes from all of the checks."""
        notes_by_row: list[list[Note]] = [[] for _ in rows]
        for check in checks:
            for row, notes, found in zip(
                rows, notes_by_row, check(self._message, rows), strict=True
            ):
                if check is not _check_form or row.text not in own:
                    notes.extend(found)
        return [tuple(notes) for notes in notes_by_row]
