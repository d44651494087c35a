"""Formats ranked rows and engines' failures as lines for the terminal."""

import re
from collections.abc import Iterable, Sequence

from bot.records import Pair, Row
from bot.service import Translation
from bot.text import languages

# An engine's answer must not be able to drive the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def ranked_list(pair: Pair, rows: Sequence[Row], details: Sequence[Iterable[str]] = ()) -> str:
    """Returns the numbered rows under a heading. `details` has further lines for each row."""
    lines = [_heading(pair)]
    for place, row in enumerate(rows, 1):
        under = [*row.text.split("\n"), *(f"⚠️  {warning}" for warning in row.warnings)]
        if details:
            under += details[place - 1]
        lines.append(f"{place}. {row.credit}")
        lines += [f"   {line}" for line in under]
    return printable("\n".join(lines))


def printable(text: str) -> str:
    """Returns the text without control characters, other than line breaks and tabs."""
    return _CONTROL_CHARACTERS.sub("", text)


def failures(translation: Translation) -> str:
    """Returns why no engine gave a row, and what to do about it."""
    return "\n".join(
        [
            f"No engine could translate this ({_heading(translation.request.pair)}).",
            *(f"  {answer.failure}" for answer in translation.failures),
            "`starling check` tries each engine and says how to fix it.",
        ]
    )


def _heading(pair: Pair) -> str:
    return f"{languages.name(pair.source)} → {languages.name(pair.target)}"
