"""Finds the names of months in a text, as CLDR has them."""

import re
from datetime import date
from functools import lru_cache

from icu4py.messageformat import MessageFormat

from bot.checks.numbers.name_table import Name, NameTable
from bot.checks.numbers.vocabulary import normalise
from bot.text.scripts import COMBINING_MARKS

_WORD_START = re.compile(rf"(?<![^\W\d])(?<![{COMBINING_MARKS}])[^\W\d_]")
_DIGIT = re.compile(r"\d")
_MAX_DISTANCE_TO_DAY = 6  # "3rd of Jan"


def find(text: str, language: str) -> list[Name[int]]:
    """Returns the months that a normalised text names, in order."""
    full_names, abbreviations = _names(language, "MMMM|LLLL"), _names(language, "MMM")
    found = []
    for word in _WORD_START.finditer(text):
        if month := full_names.at(text, word.start()):
            found.append(month)
            continue
        # An abbreviation such as "mar" or "out" is more often a word, unless it is in a date.
        month = abbreviations.at(text, word.start())
        if month and _is_beside_digit(month, text):
            found.append(month)
    return found


def _is_beside_digit(month: Name[int], text: str) -> bool:
    start = max(0, month.start - _MAX_DISTANCE_TO_DAY - 2)
    return _DIGIT.search(text, start, month.end + _MAX_DISTANCE_TO_DAY) is not None


@lru_cache(maxsize=128)
def _names(tag: str, date_patterns: str) -> NameTable[int]:
    locale = tag.replace("-", "_")
    formatter = MessageFormat(f"{{d,date,{date_patterns}}}", f"{locale}@calendar=gregorian")
    return NameTable(
        (normalise(name).strip("."), month)
        for month in range(1, 13)
        for name in formatter.format({"d": date(2000, month, 15)}).split("|")
    )
