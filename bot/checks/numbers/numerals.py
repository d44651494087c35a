"""Reads numerals: numbers written in digits, with any separators and a word such as "million"."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from bot.checks.numbers import vocabulary
from bot.checks.numbers.vocabulary import Vocabulary, is_power_of_ten
from bot.text.languages import base

Value = int | Decimal

MAX_DIGITS = 100
_MAX_SCALE = 10**15

_NUMERAL = re.compile(r"\d{1,3}(?: \d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,:']\d+)*")
_INTEGER = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}|\d+")
# What may be several numbers: a time, a date, a version, a list or a phone number.
_COMPOSITE = re.compile(r"[0-3]?\d\.\d\d?|\d\d?\.(?:19|20)\d\d|.*[: ].*|\d+([.,])\d+\1\d+")
_ZERO_PADDED = re.compile(r"(?=\d{3})0+[1-9]\d*")
_MERIDIEM = re.compile(r" ?(?P<letter>[ap])(?P<dot>\. ?)?m\b(?(dot)\.?)")
_NEXT_WORD = re.compile(r" ?[多余]?(?P<word>[^\W\d_]+)")  # 200多万 is "over 2 million"


@dataclass(slots=True)
class Numeral:
    """A number written in digits, with every way in which it can be read."""

    start: int
    end: int
    digits_end: int  # `end` is after any "pm" or "million"
    readings: set[Value]  # in German, "1,250" is 1.25, or 1250 copied from English
    parts: list[int]  # the groups of digits, if it may be a time, a date or the like
    scale: int = 1  # the value of a following "million" or "万"
    is_surely_scaled: bool = False  # "5m" is not, since it may be metres
    zero_padded: str = ""  # the digits, if they have leading zeros that matter: "0042"
    meridiem: str = ""  # "am" or "pm"
    totals: set[Value] = field(default_factory=set)  # 15000, for both numerals of "1万5000"

    @property
    def values(self) -> set[Value]:
        """Every value that the numeral may stand for."""
        return {reading * self.scale for reading in self.readings} | self.totals

    @property
    def hour(self) -> Value:
        """The hour, supposing that the numeral is a time of day."""
        return self.parts[0] if self.parts else min(self.readings)


def find(text: str, language: str) -> list[Numeral]:
    """Returns the numerals of a normalised text, in order."""
    known = vocabulary.for_language(language)
    numerals: list[Numeral] = []
    for match in _NUMERAL.finditer(text):
        numeral = _read(match, known.decimal_separator)
        if padded := _ZERO_PADDED.match(match[0]):
            numeral.zero_padded = padded[0]
        _extend_over_meridiem(numeral, text, language)
        _extend_over_scale(numeral, text, known)
        if numerals and numeral.start - numerals[-1].end <= 1:
            _share_totals(numerals[-1], numeral)
        numerals.append(numeral)
    return numerals


def _read(match: re.Match[str], decimal_separator: str) -> Numeral:
    written = match[0][:MAX_DIGITS].rstrip(".,:' ")
    start, end = match.span()
    if written.isdigit():
        may_be_time = len(written) == 4 and written.startswith("0")  # "0500 hours"
        parts = list(divmod(int(written), 100)) if may_be_time else []
        return Numeral(start, end, end, {int(written)}, parts)
    groups = re.split(r"\D", written)
    readings = _readings(written, groups, decimal_separator)
    is_composite = not readings or _COMPOSITE.fullmatch(written)
    return Numeral(start, end, end, readings, list(map(int, groups)) if is_composite else [])


def _readings(written: str, groups: list[str], decimal_separator: str) -> set[Value]:
    """Returns the values of digits with separators, as an integer and as a decimal fraction.

    Either is possible, since people and engines also use the separators of other languages.
    """
    *leading_groups, last_group = groups
    separator_position = len(written) - len(last_group) - 1
    integer_part, separator = written[:separator_position], written[separator_position]
    readings: set[Value] = set()
    if _INTEGER.fullmatch(written):
        readings.add(int("".join(groups)))
        if separator != decimal_separator or last_group == "000":  # "41,000" is never 41
            return readings
    if separator in ".," and separator not in integer_part and _INTEGER.fullmatch(integer_part):
        readings.add(Decimal(f"{''.join(leading_groups)}.{last_group}"))
    return readings


def _extend_over_meridiem(numeral: Numeral, text: str, language: str) -> None:
    """Adds a following "am" or "pm" to the numeral."""
    match = _MERIDIEM.match(text, numeral.end)
    # Without its dots, "am" is also a German word.
    if match and (match["dot"] or match["letter"] == "p" or base(language) == "en"):
        numeral.meridiem = match["letter"] + "m"
        numeral.end = match.end()


def _extend_over_scale(numeral: Numeral, text: str, known: Vocabulary) -> None:
    """Adds the following words that multiply the numeral: "million", "千万", "mil millones"."""
    while numeral.scale < _MAX_SCALE and (following := _NEXT_WORD.match(text, numeral.end)):
        word = known.word_at(text, following.start("word"))
        abbreviated_scale = known.scale_abbreviations.get(following["word"])
        if abbreviated_scale is not None and not (word and word.is_exact):
            numeral.scale *= abbreviated_scale
            numeral.is_surely_scaled = len(following["word"]) > 2
            numeral.end = following.end()
            return
        if not word or word.value < 100 or not is_power_of_ten(word.value):
            return
        numeral.scale *= word.value
        numeral.is_surely_scaled = word.is_exact
        numeral.end = word.end


def _share_totals(first: Numeral, second: Numeral) -> None:
    """Gives two adjacent numerals their sum, if they make one number, as in "1万5000"."""
    if first.scale > 1 and first.values and second.values and max(second.values) < first.scale:
        first.totals |= {max(first.values) + value for value in second.values}
        second.totals = first.totals  # the same set, so that a third numeral adds to both
