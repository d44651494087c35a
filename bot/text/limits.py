"""The limits on a text that a user may have translated or stored."""

import re

from bot.errors import StarlingError

MAX_CHARACTERS = 20_000

# Python reads bytes that are not UTF-8 as lone surrogates.
_SURROGATE = re.compile("[\ud800-\udfff]")


def validated(text: str) -> str:
    """Returns the text without space around it. Raises if it is empty, too long or not UTF-8."""
    text = text.strip()
    if not text:
        raise StarlingError("The text is empty.")
    if len(text) > MAX_CHARACTERS:
        raise StarlingError(
            "That text has {length} characters; the limit is {limit}.",
            length=len(text),
            limit=MAX_CHARACTERS,
        )
    if _SURROGATE.search(text):
        raise StarlingError("The text is not valid UTF-8.")
    return text
