"""Finds a row that has little to do with the message, such as a model's hallucination."""

from collections.abc import Sequence

from bot.checks.meaning.comparison import Comparison
from bot.checks.parsed_text import Check, ParsedMessage, ParsedRow
from bot.notes import Note

SAME_MEANING = 0.7  # the similarity from which two rows count as saying the same


def check_with(meanings: Comparison) -> Check:
    """Returns the check for the rows whose embeddings `meanings` has."""

    def check(_message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
        note = Note("It seems to say something other than the original.")
        related = [row.text for row in rows if not meanings.is_unrelated(row.text)]
        # Two rows that say the same can fall on either side of the limit, and get one verdict.
        return [
            []
            if any(meanings.similarity(row.text, other) >= SAME_MEANING for other in related)
            else [note]
            for row in rows
        ]

    return check
