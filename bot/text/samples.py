"""Reduces a text to the words that show its language: no links, numbers or foreign names."""

import re

import regex

from bot.text import scripts
from bot.text.spans import without_protected

MAX_CHARACTERS = 400  # more would only take longer

_DIGITS_AND_PUNCTUATION = re.compile(r'[\s\d.,!?:;()"]+')
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}'’-]*")
# A word in another script. Where a script has no spaces, a word is about two characters.
_OTHER_WORD = regex.compile(rf"[{scripts.UNSPACED}]{{1,2}}|[^\P{{L}}\p{{Latin}}][^\W\p{{Latin}}]*")
_CAPITALISED = r"(?<!\p{Latin})(?=\p{Latin})\p{Lu}\p{Ll}[\p{Latin}'’-]*"
# Two capitalised words, and any more with or without a word such as "of" before them.
_LONG_NAME = regex.compile(
    rf"(?<![.!?] |^){_CAPITALISED} {_CAPITALISED}(?:(?: [a-z]{{2,3}})? {_CAPITALISED})*"
)
_LATIN_NAME = regex.compile(rf"{_CAPITALISED}(?: {_CAPITALISED})+|(?<!^){_CAPITALISED}")
_MIN_WORDS_BESIDE_NAME = 2


def sample_of(text: str, *, keep_names: bool = False) -> str:
    """Returns the words at the text's start that show its language, with a space between them."""
    start = without_protected(text).strip()[:MAX_CHARACTERS]
    if not keep_names:
        start = _without_names(start)
    return _DIGITS_AND_PUNCTUATION.sub(" ", start).strip()


def _without_names(text: str) -> str:
    """Returns the text without the names and quoted words, which may be in any language."""
    other_words = [] if text.isascii() else _OTHER_WORD.findall(text)
    if not other_words:
        # One capitalised word may be a German noun, so only longer names are removed.
        rest = _LONG_NAME.sub(" ", text)
        return rest if len(rest.split()) >= _MIN_WORDS_BESIDE_NAME else text
    rest = _LATIN_NAME.sub(" ", text)
    # All scripts borrow Latin words freely, so these must be a clear majority to count.
    ordinary_count = sum(not word[0].isupper() for word in other_words)
    latin_words = _LATIN_WORD.findall(rest)
    if _LATIN_WORD.match(rest) and len(latin_words) >= 2 * max(ordinary_count, 1):
        return " ".join(latin_words)
    return rest
