"""Describes the inflected forms of a word as stems and endings, without a dictionary.

The endings' regular expressions are few and shared: compiling one for each term takes too long.
"""

import re
from functools import cache
from typing import NamedTuple

from bot.text.scripts import COMBINING_MARKS, HANGUL, UNSPACED

MIN_ROOT_LETTERS = 3
MAX_ENDING_LETTERS = 6
MAX_CLITIC_LETTERS = 4

# A letter, digit or combining mark of a script that has spaces between its words.
SPACED_LETTER = re.compile(rf"(?:(?![{UNSPACED}])[^\W_]|(?![{UNSPACED}])[{COMBINING_MARKS}])")
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
SEMITIC_LETTER = re.compile("[\u05d0-\u06ff]")  # Hebrew and Arabic
# In a script without spaces, a whole run of letters counts as one word.
WORD = re.compile(rf"[{UNSPACED}]+|{SPACED_LETTER.pattern}+")

_HANGUL_LETTER = re.compile(f"[{HANGUL}]")
_MAX_KOREAN_PARTICLE_SYLLABLES = 3
_MAX_COMPOUND_LETTERS = 30  # between two stems of one term
_FINAL_VOWELS = re.compile("[aeiouyаеиоуыэюяіьαεηιουωةहाीे]{1,2}$", re.IGNORECASE)
# Arabic and Hebrew write articles and prepositions as part of the next word.
CLITICS = re.compile("[وف]?(?:[بکل]?ال|لل|[بکل])?|[ובלמשכה]{1,3}")
_ARABIC_ARTICLE = "ال"
# A vowel that comes and goes before the last consonant, in Latin or Cyrillic: заявка, заявок.
_FLEETING_VOWELS = "eoео"

# A script without spaces may touch a word, as in "Starlingは". `\w` lacks Devanagari's vowel signs.
WORD_START = re.compile(rf"(?<![^\W{UNSPACED}])")
_WORD_END = rf"(?![^\W_{UNSPACED}]|[\u0900-\u0963])"

# Where endings are few, they are listed, so that "car" is not found in "card".
# In any other language, a word may trade its last vowels for a few other letters.
_ENDINGS = {
    "en": "s|(?<=[sxzho])es|(?<=e)d",
    "de": "e?[mnrs]|e|ern|ns|nen|sen?",
    "nl": "e|e?n|s",
    "fr": "e?s|e|x",
    "es": "e?s",
    "pt": "e?s",
    "it": "h?[aeio]",
    "vi": "",
}
# These double their last letter before "ed" and "ing": "planned" is of "plan", "planed" is not.
_DOUBLES_LAST_LETTER = re.compile("[^aeiou]+[aeiou][^aeiouwxy]", re.IGNORECASE)
_DICTIONARY_FORM_ENDING = re.compile(
    r"(?<=\w{4})(?:en|[aei]r|[aei]re|[аеия]т[ьи](?:ся)?|[aei]c|[ηο]ς)$"
    r"|(?<=\w)(?:する|하다|다)$|(?<=[^ぁ-ん])[うくぐすつぬぶむるい]$"
)


_NO_ENDING = re.compile("")
_ANY_ENDING = re.compile(rf"[\w{COMBINING_MARKS}]{{0,{_MAX_COMPOUND_LETTERS}}}")


class Form(NamedTuple):
    """A way to write a word: a stem, and the endings that it may have."""

    stem: str
    ending: re.Pattern[str]
    must_start_word: bool = False

    @property
    def is_open_ended(self) -> bool:
        """Whether the next word of a term may follow within the same compound."""
        return self.ending is _ANY_ENDING


def root(word: str) -> str:
    """Returns the word without its final vowels, which endings tend to replace."""
    without_vowels = _FINAL_VOWELS.sub("", word)
    return word[: max(len(without_vowels), MIN_ROOT_LETTERS)]


def strict_forms(word: str, language: str) -> list[Form]:
    """Returns the forms of a lower-case word with one of its endings, up to the end of a word."""
    if UNSPACED_LETTER.match(word):
        return [Form(word, _NO_ENDING)]
    return [Form(stem, _ending_regex(ending)) for stem, ending in _inflections(word, language)]


def loose_forms(word: str, language: str) -> list[Form]:
    """Returns the forms of a lower-case word's stem with any ending, also inside a compound."""
    stem = word if language == "en" else _DICTIONARY_FORM_ENDING.sub("", word)
    if UNSPACED_LETTER.match(word) or _HANGUL_LETTER.match(word):
        return [Form(stem, _NO_ENDING)]
    stem = root(stem.removeprefix(_ARABIC_ARTICLE))
    if len(stem) <= MIN_ROOT_LETTERS or word[-1].isdigit():
        return _short_stem_forms(word, language)
    if language in _ENDINGS:
        return [Form(stem, _ANY_ENDING)]
    start = stem[:-1].rstrip(_FLEETING_VOWELS)
    return [Form(f"{start}{vowel}{stem[-1]}", _ANY_ENDING) for vowel in ("", *_FLEETING_VOWELS)]


def _short_stem_forms(word: str, language: str) -> list[Form]:
    """Returns the loose forms of a word whose stem would turn up in others by chance."""
    forms = [form._replace(must_start_word=True) for form in strict_forms(word, language)]
    if len(word) > MIN_ROOT_LETTERS and word.isalpha():
        forms.append(Form(word, _ANY_ENDING))
    return forms


@cache
def _ending_regex(ending: str) -> re.Pattern[str]:
    return re.compile(f"(?:{ending}){_WORD_END}")


def _inflections(word: str, language: str) -> list[tuple[str, str]]:
    """Returns each stem of the word, with a pattern for its endings."""
    if _HANGUL_LETTER.match(word):
        syllables = _MAX_KOREAN_PARTICLE_SYLLABLES if len(word) > 1 else 1
        return [(word, f"[{HANGUL}]{{0,{syllables}}}")]
    if len(word) < MIN_ROOT_LETTERS or word[-1].isdigit():
        return [(word, "s?")]
    if language == "en":
        return _english_inflections(word)
    if language == "it":  # its endings replace the last vowel
        return [(root(word), f"(?:{_ENDINGS[language]})?"), (word, "")]
    if language in _ENDINGS:
        return [(word, f"(?:{_ENDINGS[language]})?")]
    ending_letters = min(MAX_ENDING_LETTERS, len(word) - 1)
    return [(root(word), rf"[\w{COMBINING_MARKS}]{{0,{ending_letters}}}?")]


def _english_inflections(word: str) -> list[tuple[str, str]]:
    if _DOUBLES_LAST_LETTER.fullmatch(word):
        return [(word, f"(?:{_ENDINGS['en']})?"), (word + word[-1], "ed|ing")]
    inflections = [(word, f"(?:{_ENDINGS['en']}|ed|ing)?")]
    if word.endswith("y"):
        inflections.append((word.removesuffix("y"), "ie[sd]"))
    return inflections


def literal(symbol: str) -> list[Form]:
    """Returns the one form of a symbol in a term, such as the plus in C++."""
    return [Form(symbol, _NO_ENDING)]
