"""Builds each language's words for numbers and hours from ICU's copy of CLDR."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from icu4py.messageformat import MessageFormat

from bot.text import languages
from bot.text.scripts import COMBINING_MARKS, HANGUL, UNSPACED, without_accents

# The words for all other numbers are composed of the words for these.
_BASIC_NUMBERS = [*range(101), *range(200, 1000, 100)]
# ICU's rule sets for spelling numbers out. It uses its default for one that a language lacks.
_RULE_SETS = (
    "numbering",
    "cardinal-masculine",
    "cardinal-feminine",
    "ordinal",
    "ordinal-masculine",
)
_EXTRA_RULE_SETS = {
    "ru": ("cardinal-masculine-genitive", "cardinal-masculine-ablative"),
    "pl": ("cardinal-masculine-genitive", "cardinal-masculine-personal"),
    "ko": ("cardinal-native", "cardinal-native-attributive"),
    "zh": ("cardinal-alternate2", "numbering-year"),
}
# Words that stand for a number but are not in CLDR, in normalised form.
_EVERYDAY_WORDS = {
    "cs": {"dvou": 2, "dvema": 2, "druhy": 2, "treti": 3, "ctvrty": 4},
    "de": {
        "beide": 2,
        "doppel": 2,
        "dutzend": 12,
        "jahrzehnt": 10,
        "mittag": 12,
        "mitternacht": 12,
    },
    "en": {"both": 2, "couple": 2, "double": 2, "twice": 2, "triple": 3, "decade": 10}
    | {"dozen": 12, "noon": 12, "midnight": 12},
    "es": {"ambos": 2, "doble": 2, "decada": 10, "docena": 12, "mediodia": 12, "medianoche": 12},
    "fi": {"yhde": 1, "kahde": 2, "kahta": 2, "viide": 5, "viitta": 5, "kuude": 6, "kuutta": 6},
    "fr": {"double": 2, "decennie": 10, "douzaine": 12, "midi": 12, "minuit": 12},
    "ja": {"千": 1000, "正午": 12},
    "pl": {"dwoje": 2, "dwom": 2, "troje": 3, "trzem": 3, "czworo": 4},
    "ru": {"двое": 2, "двоих": 2, "двоим": 2, "двум": 2, "дважды": 2, "вдвое": 2}
    | {"трое": 3, "троих": 3, "троим": 3, "втрое": 3, "четверо": 4, "вчетверо": 4}
    | {"полдень": 12, "полночь": 12},
    "uk": {"двох": 2, "двома": 2, "двоє": 2, "трьох": 3, "трьома": 3, "троє": 3}
    | {"чотирьох": 4, "четверо": 4},
    "zh": {"双": 2, "雙": 2, "俩": 2, "兩": 2, "千": 1000, "万": 10**4, "萬": 10**4, "中午": 12},
}
_INTERNATIONAL_ABBREVIATIONS = {"k": 10**3, "m": 10**6, "mn": 10**6, "bn": 10**9}
_HOUR_SUFFIXES = r"[ap]\.? ?m\b|h\b|h\d|o'?clock|uhr|uur|[時时点點시]|น\."
_MIN_STEM_LETTERS = 3

_ROMAN_FORMAT = MessageFormat("{n,number}", "en@numbers=roman")
ROMAN_NUMERALS = {_ROMAN_FORMAT.format({"n": number}): number for number in range(2, 40)}

_LETTER = re.compile(rf"[^\W\d_]|[{COMBINING_MARKS}]")
# Arabic and Hebrew attach small words in front, so a number word may begin at any of their letters.
_WORD_START = re.compile(rf"[{UNSPACED}\u05d0-\u06ff]|(?<![\w{COMBINING_MARKS}])[^\W\d_]")
SYLLABLE = re.compile(f"[{UNSPACED}{HANGUL}]")
_SPACES_AND_HYPHENS = re.compile(r"[\s\-‐‑]+")
VOWEL_ENDINGS = "aeiouyаеиоуыяіьηοςة"


class NumberWord(NamedTuple):
    """A number written in letters, and its place in a text."""

    value: int
    start: int
    end: int
    is_exact: bool  # False for a stem or the start of a longer word, which may be no number


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """How one language writes numbers. Its words, and the texts to search, are normalised."""

    words: dict[str, int]
    words_and_stems: dict[str, int]
    prefixes: frozenset[str]  # of `words_and_stems`, so that a search can stop early
    words_for_thousand: tuple[str, ...]
    scale_abbreviations: dict[str, int]  # "k", "bn"; they count only after digits
    hour_suffix: re.Pattern[str]  # what follows the digits of a time of day
    decimal_separator: str
    has_number_words: bool  # whether ICU can spell out numbers in this language

    def word_at(self, text: str, start: int) -> NumberWord | None:
        """Returns the longest number word that begins at `start`."""
        longest = None
        for end in range(start + 1, len(text) + 1):
            letters = text[start:end]
            if letters not in self.prefixes:
                break
            if letters in self.words_and_stems:
                ends_word = bool(SYLLABLE.match(letters)) or not _LETTER.match(text, end)
                is_exact = ends_word and letters in self.words
                longest = NumberWord(self.words_and_stems[letters], start, end, is_exact)
                if text.startswith(self.words_for_thousand, end):
                    break  # "zweitausend" doesn't begin with "zweit"
        return longest

    def find_words(self, text: str) -> Iterator[NumberWord]:
        """Yields the number words of a text, in order."""
        previous_end = 0
        for first_letter in _WORD_START.finditer(text):
            if first_letter[0] in self.prefixes and first_letter.start() >= previous_end:
                word = self.word_at(text, first_letter.start())
                # German and other languages join a number's words into one.
                while word:
                    yield word
                    previous_end = word.end
                    word = self.word_at(text, previous_end)


def normalise(text: str) -> str:
    """Returns the text in lower case and without accents, as number words are looked up."""
    return without_accents(text).lower().replace("ʼ", "'")


def is_power_of_ten(value: int) -> bool:
    return str(value).rstrip("0") == "1"


@lru_cache(maxsize=64)
def for_language(tag: str) -> Vocabulary:
    """Returns the vocabulary of a language, which is built on first use."""
    locale = tag.replace("-", "_")
    language = languages.base(tag)
    spelled_out = _spelled_out(locale, _RULE_SETS + _EXTRA_RULE_SETS.get(language, ()))
    words = _scale_words(locale, "compact-long") | _EVERYDAY_WORDS.get(language, {}) | spelled_out
    words_and_stems = _with_hyphenated_forms(_stems(words) | words)
    prefixes = (word[:end] for word in words_and_stems for end in range(1, len(word) + 1))
    return Vocabulary(
        words=_with_hyphenated_forms(words),
        words_and_stems=words_and_stems,
        prefixes=frozenset(prefixes),
        words_for_thousand=tuple(_words_for(1000, words)),
        scale_abbreviations=_INTERNATIONAL_ABBREVIATIONS | _scale_words(locale, "compact-short"),
        hour_suffix=_hour_suffix(locale),
        decimal_separator=_decimal_separator(locale),
        has_number_words=bool(spelled_out),
    )


def _spelled_out(locale: str, rule_sets: tuple[str, ...]) -> dict[str, int]:
    """Returns the words for the basic numbers. Where rule sets disagree, the earlier one holds."""
    words: dict[str, int] = {}
    for rule_set in rule_sets:
        speller = MessageFormat(f"{{n,spellout,%spellout-{rule_set}}}", locale)
        spellings = {speller.format({"n": number}): number for number in _BASIC_NUMBERS}
        words = {_letters(spelling): number for spelling, number in spellings.items()} | words
    if not locale.startswith("en") and words.get("seventy seven") == 77:
        return {}  # ICU falls back on English for a language that it has no rules for.
    # "One hundred" and "einhundert" are often just "hundred" and "hundert".
    short_hundreds = {
        hundred.removeprefix(one).strip(): 100
        for hundred in _words_for(100, words)
        for one in _words_for(1, words)
    }
    return {word: value for word, value in (short_hundreds | words).items() if word}


def _words_for(number: int, words: dict[str, int]) -> list[str]:
    return [word for word, value in words.items() if value == number]


def _scale_words(locale: str, style: str) -> dict[str, int]:
    """Returns the words for thousand, 万, million and so on, in one of ICU's compact styles."""
    compact = MessageFormat(f"{{n,number,::{style} latin}}", locale)
    scales: dict[str, int] = {}
    for power in range(3, 13):
        for count in (1, 2, 5):  # to get each plural form
            number = count * 10**power
            written = compact.format({"n": number})
            if word := _letters(written):
                multiplier = int(re.sub(r"\D", "", written) or 1)
                scales.setdefault(word, number // multiplier)
    return scales


def _hour_suffix(locale: str) -> re.Pattern[str]:
    hour_format = MessageFormat("{n,number,::unit/hour unit-width-full-name}", locale)
    stem = _letters(hour_format.format({"n": 1}))[:_MIN_STEM_LETTERS]
    return re.compile(rf" ?(?:{_HOUR_SUFFIXES}|{re.escape(stem)})")


def _decimal_separator(locale: str) -> str:
    one_half = MessageFormat("{n,number}", locale).format({"n": 0.5})
    return "," if "," in one_half else "."


def _letters(formatted: str) -> str:
    """Returns ICU's output normalised, without digits, and with single spaces for hyphens."""
    without_digits = re.sub(r"[\d.,]", "", normalise(formatted))
    return _SPACES_AND_HYPHENS.sub(" ", without_digits).strip()


def _stems(words: dict[str, int]) -> dict[str, int]:
    """Returns the words without their final vowels, so that inflected forms are found too."""
    stems = {word.rstrip(VOWEL_ENDINGS): value for word, value in words.items()}
    return {stem: value for stem, value in stems.items() if len(stem) >= _MIN_STEM_LETTERS}


def _with_hyphenated_forms(words: dict[str, int]) -> dict[str, int]:
    return {word.replace(" ", "-"): value for word, value in words.items()} | words
