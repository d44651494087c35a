"""Finds a row that has little to do with the message, such as a model's hallucination."""

from collections.abc import Sequence

from bot.checks.meaning.comparison import Comparison
from bot.checks.parsed_text import Check, ParsedMessage, ParsedRow
from bot.notes import Note


def check_with(meanings: Comparison) -> Check:
    """Returns the check for the rows whose embeddings `meanings` has."""

    def check(_message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
        note = Note("It seems to say something other than the original.")
        return [[note] if meanings.is_unrelated(row.text) else [] for row in rows]

    return check
