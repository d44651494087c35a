"""Finds rows that have changed, lost or invented a number, or changed a unit, currency or month.

A numeral is a number written in digits, and a number word is one written in letters.
"""

from bot.checks.numbers import comparison
from bot.checks.numbers.parsing import Numbers
from bot.checks.parsed_text import ParsedRow, ParsedText, once_per_text
from bot.notes import Note


def check(row: ParsedRow) -> list[Note]:
    """Reports the first number in which the row differs from the message."""
    difference = comparison.first_difference(numbers_in(row.message), numbers_in(row))
    return [difference] if difference else []


@once_per_text
def numbers_in(text: ParsedText) -> Numbers:
    return Numbers(text.prose, text.language)
