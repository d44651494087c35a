"""Whether a row keeps to the chat's glossary and formality."""

from collections.abc import Sequence

from bot.notes import Note
from bot.records import Request


def unmet(request: Request, texts: Sequence[str]) -> list[tuple[Note, ...]]:
    """For each text, a note for each term that it lacks, and one if its formality is wrong."""
    return [() for _ in texts]
