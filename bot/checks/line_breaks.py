"""Finds rows that have joined lines of the message."""

from collections.abc import Sequence

from bot.checks.parsed_text import ParsedRow
from bot.notes import Note


def check(row: ParsedRow, _peers: Sequence[ParsedRow], _size_ratio: float) -> list[Note]:
    """Reports a row with fewer lines than the message. Blank lines don't count."""
    if row.line_count < row.message.line_count:
        return [Note("Line breaks are missing.")]
    return []
