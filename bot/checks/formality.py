"""Finds rows that address the reader formally when the chat asked for informal, or the reverse."""

from collections.abc import Sequence

from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.notes import Note
from bot.text import formality, spans


def check(message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
    """Reports each row with the unwanted formality. A row that shows neither suits both."""
    wanted = message.request.formality
    if wanted == "default":
        return [[] for _ in rows]
    if wanted == "formal":
        note = Note("It is informal, and you asked for formal.")
    else:
        note = Note("It is formal, and you asked for informal.")
    formalities = formality.compare([_forms_of_address(row) for row in rows])
    return [[note] if found - {wanted} else [] for found in formalities]


@once_per_text
def _forms_of_address(row: ParsedRow) -> formality.FormsOfAddress:
    prose = spans.without_protected(row.text, row.message.request.verbatim)
    return formality.FormsOfAddress(prose, row.language)
