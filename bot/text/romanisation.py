"""Recognises a language that is typed in Latin letters instead of its own: "privet, kak dela"."""

from collections.abc import Sequence

from bot.text import common_words
from bot.text.languages import base

# The share of a text's words that must be common ones.
_MIN_SHARE = 1 / 3
_MIN_SHARE_IF_NONE_FITS = 1 / 5
_MIN_LETTERS = 3  # one short word such as "da" or "ka" is in many languages


def likeliest(sample: str, languages: Sequence[str], *, fits_none: bool) -> str | None:
    """Returns the language with most of the sample's words, if enough are its common ones.

    Fewer are enough if the sample `fits_none` of the languages as they are normally written.
    """
    if not sample.isascii():
        return None
    words = sample.lower().replace("'", "").split()
    matches = {}
    for language in languages:
        common = common_words.ROMANISED.get(base(language), frozenset())
        matches[language] = [word for word in words if word in common]
    best = max(matches, key=lambda language: len("".join(matches[language])))
    has_enough_letters = len("".join(matches[best])) >= _MIN_LETTERS
    min_share = _MIN_SHARE_IF_NONE_FITS if fits_none else _MIN_SHARE
    if has_enough_letters and len(matches[best]) >= min_share * len(words):
        return best
    return None
