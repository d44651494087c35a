"""Words and sentences, also in languages that are written without spaces."""

import unicodedata

from icu4py.breakers import SentenceBreaker, WordBreaker
from icu4py.locale import Locale

# ICU chooses its dictionary by script, so one locale serves every language.
_LOCALE = Locale("en")


def segments(text: str) -> list[str]:
    """Words, punctuation and spaces; joined, they give the text again."""
    return list(WordBreaker(text, _LOCALE))


def tokens(text: str) -> list[str]:
    """Words and punctuation."""
    return [segment for segment in WordBreaker(text, _LOCALE) if not segment.isspace()]


def words(text: str) -> list[str]:
    return [segment for segment in WordBreaker(text, _LOCALE) if segment[0].isalnum()]


def sentences(text: str) -> list[str]:
    """Sentences with the space that follows them; joined, they give the text again."""
    return list(SentenceBreaker(text, _LOCALE))


def normalise_spacing(text: str) -> str:
    """The form in which two texts are the same whatever their spacing."""
    return " ".join(unicodedata.normalize("NFC", text).split())
