"""Splits text into words and sentences by Unicode's rules (UAX #29), with or without spaces."""

import unicodedata

from icu4py.breakers import SentenceBreaker, WordBreaker
from icu4py.locale import Locale

# ICU chooses its dictionary by script, so one locale serves every language.
_LOCALE = Locale("en")


def split(text: str) -> list[str]:
    """Returns the words, punctuation and spaces. Joined, they give the text again."""
    return list(WordBreaker(text, _LOCALE))


def tokens(text: str) -> list[str]:
    """Returns the words and punctuation, without the spaces."""
    return [piece for piece in WordBreaker(text, _LOCALE) if not piece.isspace()]


def words(text: str) -> list[str]:
    """Returns the words and numbers, without punctuation or spaces."""
    return [piece for piece in WordBreaker(text, _LOCALE) if piece[0].isalnum()]


def sentences(text: str) -> list[str]:
    """Returns the sentences, each with the space after it. Joined, they give the text again."""
    return list(SentenceBreaker(text, _LOCALE))


def normalise_spacing(text: str) -> str:
    """Returns the text in Unicode's composed form (NFC), with single spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", text).split())
