"""Keeps a spreadsheet from running a text as a formula (CSV injection)."""

import re

# Apostrophes that the text has already count too, so that `unescape` can restore any text.
_FORMULA_START = re.compile(r"'*[-=+@\t\r＝＋－＠]")


def escape(text: str) -> str:
    """Returns the text with an apostrophe in front, if it starts like a formula."""
    return "'" + text if _FORMULA_START.match(text) else text


def unescape(text: str) -> str:
    """Returns the text without the apostrophe that `escape` added."""
    return text.removeprefix("'") if _FORMULA_START.match(text) else text
