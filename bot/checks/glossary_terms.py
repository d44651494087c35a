"""Finds rows that don't use the chat's glossary."""

from bot.checks.parsed_text import ParsedRow
from bot.glossary import matching
from bot.notes import Note
from bot.records import Term


def check(row: ParsedRow) -> list[Note]:
    """Reports each term of the message whose target the row lacks."""
    terms = row.message.request.terms
    if not terms:
        return []
    return [_note(term) for term in matching.missing_targets(terms, row.text, row.language)]


def _note(term: Term) -> Note:
    if term.source == term.target:
        return Note("“{term}” should stay untranslated.", term=term.source)
    return Note("Your glossary has “{target}” for “{term}”.", target=term.target, term=term.source)
