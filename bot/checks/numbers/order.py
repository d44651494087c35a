"""Finds a row that differs from another only in having two of the message's numbers swapped."""

import re
from collections.abc import Sequence

from bot.checks.parsed_text import ParsedMessage, ParsedRow, ParsedText, once_per_text
from bot.notes import Note
from bot.text.languages import base

# These put the verb last or a modifier first, so "3 out of 5" rightly begins with the 5.
_LANGUAGES_THAT_REORDER = {"bn", "fa", "hi", "hu", "ja", "ko", "ta", "tr", "ur", "zh"}
# A number that stands alone. The parts of a date may change places.
_NUMBER = re.compile(r"(?<![\w.,/:-])(\d+(?:[.,:]\d+)?)(?![\w/-]|[.,:]\d)")
_SEPARATOR = re.compile("[.,:]")


def check(message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
    """Reports each row whose words another row has too, with the numbers in the message's order."""
    expected = _numbers(message)
    if len(expected) < 2 or _LANGUAGES_THAT_REORDER & set(map(base, message.request.pair)):
        return [[] for _ in rows]
    right_wordings = [_wording(row) for row in rows if _numbers(row) == expected]

    def check_row(row: ParsedRow) -> list[Note]:
        found = _numbers(row)
        if found == expected or sorted(found) != sorted(expected):
            return []
        if _wording(row) not in right_wordings:
            return []
        written = _NUMBER.findall(message.prose)
        first, second, *_ = (written[i] for i in range(len(found)) if found[i] != expected[i])
        return [swapped(first, second)]

    return [check_row(row) for row in rows]


def swapped(first: str, second: str) -> Note:
    return Note("{first} and {second} have changed places.", first=first, second=second)


@once_per_text
def _numbers(text: ParsedText) -> list[str]:
    return [_SEPARATOR.sub("", number) for number in _NUMBER.findall(text.prose)]


def _wording(row: ParsedRow) -> list[str]:
    """Returns the first letters of the word after each number, which say what it counts."""
    ends = (number.end() for number in _NUMBER.finditer(row.prose))
    return [row.prose[end:].strip(" .")[:3].lower() for end in ends]
