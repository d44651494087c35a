"""Each language's words for numbers, months and hours, from ICU's copy of CLDR."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from icu4py.messageformat import MessageFormat

from bot.text import languages
from bot.text.scripts import HANGUL, MARKS, UNSPACED, plain

_SPELLED = [*range(101), *range(200, 1000, 100)]
# ICU answers with its default for a rule set that the language lacks.
_RULE_SETS = (
    "numbering",
    "cardinal-masculine",
    "cardinal-feminine",
    "ordinal",
    "ordinal-masculine",
)
_MORE_RULE_SETS = {
    "ru": ("cardinal-masculine-genitive", "cardinal-masculine-ablative"),
    "pl": ("cardinal-masculine-genitive", "cardinal-masculine-personal"),
    "ko": ("cardinal-native", "cardinal-native-attributive"),
    "zh": ("cardinal-alternate2", "numbering-year"),
}
# Everyday words that CLDR has no place for.
_MORE_WORDS = {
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
_ABBREVIATIONS = {"k": 10**3, "m": 10**6, "mn": 10**6, "bn": 10**9}
_HOURS = r"[ap]\.? ?m\b|h\b|h\d|o'?clock|uhr|uur|[時时点點시]|น\."

_IN_ROMAN = MessageFormat("{n,number}", "en@numbers=roman")
ROMAN = {_IN_ROMAN.format({"n": number}): number for number in range(2, 40)}

_LETTER = re.compile(rf"[^\W\d_]|[{MARKS}]")
# Arabic and Hebrew attach small words in front, so a numeral may begin anywhere in a word.
_START = re.compile(rf"[{UNSPACED}\u05d0-\u06ff]|(?<![\w{MARKS}])[^\W\d_]")
_SYLLABIC = re.compile(f"[{UNSPACED}{HANGUL}]")
_GAP = re.compile(r"[\s\-‐‑]+")
_VOWELS = "aeiouyаеиоуыяіьηοςة"


class Word(NamedTuple):
    value: int
    start: int
    end: int
    whole: bool  # False if it is just how a longer word begins, and so may be no number at all


@dataclass(frozen=True, slots=True)
class Numerals:
    words: dict[str, int]
    stems: dict[str, int]  # the words, and what is left of them without their endings
    beginnings: frozenset[str]
    thousands: tuple[str, ...]
    abbreviations: dict[str, int]  # of thousand, million and so on; they count only after digits
    months: tuple[tuple[str, int], ...]
    clock: re.Pattern[str]  # what follows the digits of a time of day
    point: str  # the decimal mark
    spelled: bool  # whether ICU can write this language's numbers out

    def at(self, text: str, start: int) -> Word | None:
        """The longest numeral that begins there, in a text from `normal`."""
        found, end = None, start + 1
        while end <= len(text) and (part := text[start:end]) in self.beginnings:
            if part in self.stems:
                ends = bool(_SYLLABIC.match(part)) or not _LETTER.match(text, end)
                found = Word(self.stems[part], start, end, ends and part in self.words)
                if text.startswith(self.thousands, end):
                    break  # "zweitausend" doesn't begin with "zweit"
            end += 1
        return found

    def find(self, text: str) -> Iterator[Word]:
        """The numerals in a text from `normal`, in order."""
        done = 0
        for match in _START.finditer(text):
            if match[0] in self.beginnings and match.start() >= done:
                word = self.at(text, match.start())
                # German and others join a number's words into one.
                while word:
                    yield word
                    done = word.end
                    word = self.at(text, done)


def normal(text: str) -> str:
    """The form in which numerals are looked up."""
    return plain(text).lower().replace("ʼ", "'")


@lru_cache(maxsize=64)
def of(language: str) -> Numerals:
    locale = language.replace("-", "_")
    language = languages.base(language)
    spelled = _spelled(locale, (*_RULE_SETS, *_MORE_RULE_SETS.get(language, ())))
    words = _scales(locale, "compact-long") | _MORE_WORDS.get(language, {}) | spelled
    cut = {stem: value for word, value in words.items() for stem in _stems(word)}
    stems = _hyphenated(cut | words)
    hours = MessageFormat("{n,number,::unit/hour unit-width-full-name}", locale).format({"n": 1})
    return Numerals(
        _hyphenated(words),
        stems,
        frozenset(stem[:end] for stem in stems for end in range(1, len(stem) + 1)),
        tuple(word for word, value in words.items() if value == 1000),
        _ABBREVIATIONS | _scales(locale, "compact-short"),
        tuple(_months(locale)),
        re.compile(rf" ?(?:{_HOURS}|{re.escape(_letters(hours)[:3])})"),
        "," if "," in MessageFormat("{n,number}", locale).format({"n": 0.5}) else ".",
        bool(spelled),
    )


def _spelled(locale: str, rule_sets: tuple[str, ...]) -> dict[str, int]:
    words: dict[str, int] = {}
    for rule_set in rule_sets:
        spell = MessageFormat(f"{{n,spellout,%spellout-{rule_set}}}", locale)
        spellings = {spell.format({"n": number}): number for number in _SPELLED}
        words = {_letters(spelling): number for spelling, number in spellings.items()} | words
    if not locale.startswith("en") and words.get("seventy seven") == 77:
        return {}  # ICU falls back on English for a language that it has no rules for.
    # "One hundred" and "einhundert" are often just "hundred" and "hundert".
    ones, hundreds = ([word for word, value in words.items() if value == n] for n in (1, 100))
    bare = {hundred.removeprefix(one).strip(): 100 for hundred in hundreds for one in ones}
    return {word: value for word, value in (bare | words).items() if word}


def _scales(locale: str, style: str) -> dict[str, int]:
    """The words for thousand, 万, million and so on, in each of their plural forms."""
    compact = MessageFormat(f"{{n,number,::{style} latin}}", locale)
    scales: dict[str, int] = {}
    for number in (count * 10**power for power in range(3, 13) for count in (1, 2, 5)):
        written = compact.format({"n": number})
        if word := _letters(written):
            scales.setdefault(word, number // int(re.sub(r"\D", "", written) or 1))
    return scales


def _months(locale: str) -> Iterator[tuple[str, int]]:
    names = MessageFormat("{d,date,MMMM|LLLL|MMM}", f"{locale}@calendar=gregorian")
    for month in range(1, 13):
        for name in set(map(_letters, names.format({"d": date(2000, month, 15)}).split("|"))):
            if len(name) > 2:
                yield rf"\b{re.escape(name)}" + (r"\b" if len(name) < 4 else ""), month


def _letters(text: str) -> str:
    return _GAP.sub(" ", re.sub(r"[\d.,]", "", normal(text))).strip()


def _stems(word: str) -> Iterator[str]:
    if len(stem := word.rstrip(_VOWELS)) > 2:
        yield stem


def _hyphenated(words: dict[str, int]) -> dict[str, int]:
    return {word.replace(" ", "-"): value for word, value in words.items()} | words
