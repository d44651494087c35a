"""Measures a text's length in letters of English, so that it can be compared across languages."""

import re

from bot.text.languages import base
from bot.text.scripts import HAN, HANGUL, KANA

# Added to every size. It draws the ratios of short texts, which vary most, towards one.
PADDING = 10

# The length of a language's texts relative to English ones, where it differs by over a tenth.
_RELATIVE_LENGTH = {
    "ar": 0.86,
    "he": 0.75,
    "ja": 0.88,
    **dict.fromkeys(("bg", "ca", "de", "el", "fr", "it", "nl", "ro", "ta"), 1.15),
}
# A character of these scripts is worth one letter and this many more.
_EXTRA_LETTERS = {
    re.compile(f"[{HAN}]+"): 2.5,
    re.compile(f"[{KANA}]+"): 0.8,
    re.compile(f"[{HANGUL}]+"): 1.2,
}
_FIRST_EAST_ASIAN_CHARACTER = "\u3000"


def comparable_size(text: str, language: str) -> float:
    """Returns about how many characters the text would have in English, plus `PADDING`."""
    extra_letters = 0.0
    if not text.isascii() and max(text) >= _FIRST_EAST_ASIAN_CHARACTER:
        for script, extra in _EXTRA_LETTERS.items():
            extra_letters += extra * len("".join(script.findall(text)))
    return (len(text) + extra_letters) / _RELATIVE_LENGTH.get(base(language), 1) + PADDING
