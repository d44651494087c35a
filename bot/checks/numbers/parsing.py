"""Reading the numbers of a text, in any digits, format or words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from bot.checks.numbers import numerals
from bot.checks.numbers.numerals import Numerals, Word
from bot.text.languages import base

Value = int | Decimal

_MAX_DIGITS = 100
_MAX_SCALE = 10**15

_DIGIT = re.compile(r"\d")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]|[٫٬]")
_NUMBER = re.compile(r"\d{1,3}(?: \d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,:']\d+)*")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{2,3}\1)*\d{3}|\d+")
# What may be several numbers: a time, a date, a version, a list or a telephone number.
_SEVERAL = re.compile(r"[0-3]?\d\.\d\d?|\d\d?\.(?:19|20)\d\d|.*[: ].*|\d+([.,])\d+\1\d+")
_SPACED_DIGITS = re.compile(r"\d(?:[ \-‐–/().]{0,2}\d){5,}")
_ALWAYS = re.compile(r"(?<!\d)(?:24 ?[/x] ?7|24 ?h?(?:/| sur )24|7 ?j(?:ours)?(?:/| sur )7)(?!\d)")
# Their digits are no quantity, and other languages say them without any.
_IDIOMS = re.compile(rf"(?:covid|ковид)\W?19(?!\d)|{_ALWAYS.pattern}|&#\d+;|(?<=m)[23](?!\d)")
_PADDED = re.compile(r"(?=\d{3})0+[1-9]\d*")
_CODE = re.compile(r"(?<![A-Za-z\d])[A-Z]{1,4}(?:-\d|\d[\dA-Z])[\dA-Z]*(?![A-Za-z\d])")
_SHORT_YEAR = re.compile(
    r"(?:['’‘`]|\d[-–/.]|\b(?:fy|annees|anos|anni|jaren|lata?|latach) ?)(?=(\d\d)(?!\d))"
    r"|(?<!\d)(\d\d)(?='?s\b|er|-?[ехxi]\b|-tal| ?[年년]|\. ?l[ea]t| ?г(?:од|\.)|[-–/]\d)"
)
_FRACTION = re.compile(r"(?<![\d/])(?:1[/⁄][24]|3[/⁄]4)(?![\d/])")
_MERIDIEM = re.compile(r" ?([ap])(\. ?)?m\b(?(2)\.?)")
_PAST_OR_TO = re.compile(
    r"\b(?:hal[bfv]|quarter|viertel|kwart)(?: (?:past|to|nach|vor|over|voor))? (\d\d?)\b"
)
_UNTIL = re.compile(r",? ?(?:[-–~〜至到,]|to|till|until|and|or|bis|und|oder|a|et|y|до|и) ?")
_ROMAN = re.compile(r"\b([IVX]+)e?\b")
_NEXT_WORD = re.compile(r" ?[多余]?([^\W\d_]+)")
_JOINER = re.compile(r"[ -]?(?:[^\W\d]{1,3}[ -]?)?")


@dataclass(slots=True)
class Figure:
    """A number in digits."""

    start: int
    end: int
    readings: set[Value]  # in German, "1,250" is 1.25, or 1250 left as it was
    parts: list[int]  # if it may be a time, a date or the like
    scale: int = 1  # "million", "万"
    scaled: bool = False  # beyond doubt, for "5m" may be metres
    padded: str = ""  # the digits, where zeros in front of them matter: "0042"
    meridiem: str = ""  # "a" or "p"
    sums: set[Value] = field(default_factory=set)  # of "1万5000", for both of its figures

    @property
    def values(self) -> set[Value]:
        return {reading * self.scale for reading in self.readings} | self.sums

    @property
    def hour(self) -> Value:
        """If it is a time of day."""
        return self.parts[0] if self.parts else min(self.readings)


class Numbers:
    """The numbers of one text. Each step is taken only when a comparison needs it."""

    def __init__(self, original: str, language: str) -> None:
        self.original = original
        self.language = language
        self.has_digits = _DIGIT.search(original) is not None
        self._said: dict[re.Pattern[str], bool] = {}

    @cached_property
    def text(self) -> str:
        """What positions refer to."""
        text = numerals.normal(self.original)
        return _IDIOMS.sub(" ", _FOREIGN_DIGIT.sub(_ascii, text)) if self.has_digits else text

    @property
    def numerals(self) -> Numerals:
        return numerals.of(self.language)

    @cached_property
    def figures(self) -> list[Figure]:
        found: list[Figure] = []
        for match in _NUMBER.finditer(self.text if self.has_digits else ""):
            figure = _read(match, self.numerals.point)
            if match[0][0] == "0" and (padded := _PADDED.match(match[0])):
                figure.padded = padded[0]
            half = _MERIDIEM.match(self.text, figure.end)
            # Without its dots, "am" is a word in German.
            if half and (half[2] or half[1] == "p" or base(self.language) == "en"):
                figure.meridiem, figure.end = half[1], half.end()
            _scale(figure, self.text, self.numerals)
            if found and figure.start - found[-1].end <= 1:
                _add_up(found[-1], figure)
            found.append(figure)
        return found

    @cached_property
    def words(self) -> list[Word]:
        return list(self.numerals.find(self.text))

    @cached_property
    def values(self) -> set[Value]:
        """Every value that the figures may stand for."""
        return {value for figure in self.figures for value in figure.values}

    @cached_property
    def digits(self) -> set[Value]:
        """What the figures say without their scales, and each part of a time or date."""
        return {value for figure in self.figures for value in (*figure.readings, *figure.parts)}

    @cached_property
    def unscaled(self) -> set[Value]:
        """The same, for the figures that may have no scale."""
        bare = (figure for figure in self.figures if not figure.scaled)
        return {value for figure in bare for value in (*figure.readings, *figure.parts)}

    @cached_property
    def written(self) -> set[Value]:
        """Every value that the words may stand for."""
        always = self.has_digits and _ALWAYS.search(self.original)
        return {*_composed(self.words, self.text), *((24, 7) if always else ())}

    @cached_property
    def months(self) -> set[int]:
        return {month for name, month in self.numerals.months if re.search(name, self.text)}

    @cached_property
    def hours(self) -> set[Value]:
        """The figures that are hours of the day: "5 pm", "17:30", "halb 8", both of "3 to 5 pm"."""
        found: set[Value] = set(map(int, _PAST_OR_TO.findall(self.text)))
        next_time = 0
        for figure in reversed(self.figures):
            if (
                figure.meridiem
                or ":" in self.show(figure)
                or self.numerals.clock.match(self.text, figure.end)
                or _UNTIL.fullmatch(self.text, figure.end, next_time)
            ):
                found.add(figure.hour)
                next_time = figure.start
        return found

    @cached_property
    def meridiems(self) -> dict[Value, set[str]]:
        """For each hour, whether it comes with "am", with "pm" or with neither."""
        found: dict[Value, set[str]] = {}
        for figure in self.figures:
            found.setdefault(figure.hour, set()).add(figure.meridiem)
        return found

    @cached_property
    def short_years(self) -> set[int]:
        """Two digits that are written as a year is: "'99", "12.03.21", "80er"."""
        return {int(after or before) for after, before in _SHORT_YEAR.findall(self.text)}

    @cached_property
    def padded(self) -> set[str]:
        return {figure.padded for figure in self.figures}

    @cached_property
    def codes(self) -> dict[str, str]:
        """Codes such as "AB-12", each under its letters and digits."""
        found = _CODE.findall(self.original)
        return {_FOREIGN_DIGIT.sub(_ascii, code).replace("-", ""): code for code in found}

    @cached_property
    def fractions(self) -> set[int]:
        """Where the digits of halves and quarters are."""
        return {at for match in _FRACTION.finditer(self.text) for at in range(*match.span())}

    @cached_property
    def romans(self) -> set[int]:
        return {numerals.ROMAN.get(word, 0) for word in _ROMAN.findall(self.original)} - {0}

    @cached_property
    def long(self) -> dict[int, str]:
        """By each of its positions, a long number such as a telephone's without its grouping."""
        found: dict[int, str] = {}
        for match in _SPACED_DIGITS.finditer(self.text):
            if match[0].count(".") != 1:  # not a decimal point
                found |= dict.fromkeys(range(*match.span()), re.sub(r"\D", "", match[0]))
        return found

    @cached_property
    def long_values(self) -> set[str]:
        return set(self.long.values())

    def says(self, pattern: re.Pattern[str]) -> bool:
        if pattern not in self._said:
            self._said[pattern] = pattern.search(self.text) is not None
        return self._said[pattern]

    def show(self, number: Figure | Word) -> str:
        return self.text[number.start : number.end][:_MAX_DIGITS]


def _ascii(match: re.Match[str]) -> str:
    return {"٫": ".", "٬": ","}.get(match[0]) or str(unicodedata.decimal(match[0]))


def _read(match: re.Match[str], point: str) -> Figure:
    written = match[0][:_MAX_DIGITS].rstrip(".,:' ")
    if written.isdigit():
        clock = len(written) == 4 and written[0] == "0"  # "0500 hours"
        return Figure(*match.span(), {int(written)}, [*divmod(int(written), 100)] if clock else [])
    *groups, last = re.split(r"\D", written)
    readings: set[Value] = set()
    if _GROUPED.fullmatch(written):
        readings.add(int("".join(groups) + last))
    whole, mark = written[: -len(last) - 1], written[-len(last) - 1]
    # People and engines also write other languages' marks, but "41,000" is never 41.
    fraction = not readings or (mark == point and last != "000")
    if fraction and mark in ".," and mark not in whole and _GROUPED.fullmatch(whole):
        readings.add(Decimal(f"{''.join(groups)}.{last}"))
    several = not readings or _SEVERAL.fullmatch(written)
    return Figure(*match.span(), readings, [*map(int, groups), int(last)] if several else [])


def _scale(figure: Figure, text: str, known: Numerals) -> None:
    """Takes in the words after the digits that multiply them: "million", "千万", "mil millones"."""
    while figure.scale < _MAX_SCALE and (after := _NEXT_WORD.match(text, figure.end)):
        word = known.at(text, after.start(1))
        if after[1] in known.abbreviations and not (word and word.whole):
            figure.scale *= known.abbreviations[after[1]]
            figure.scaled, figure.end = len(after[1]) > 2, after.end()
            return
        if not word or word.value < 100 or not _is_scale(word.value):
            return
        figure.scale *= word.value
        figure.scaled, figure.end = word.whole, word.end


def _is_scale(value: int) -> bool:
    return str(value).rstrip("0") == "1"


def _add_up(before: Figure, figure: Figure) -> None:
    if before.scale > 1 and before.values and figure.values and max(figure.values) < before.scale:
        before.sums |= {max(before.values) + value for value in figure.values}
        figure.sums = before.sums


def _composed(words: list[Word], text: str) -> Iterator[int]:
    """Each word's value, and the value of each run of words so far."""
    terms: list[int] = []
    digits, end = "", 0
    for word in words:
        if not _JOINER.fullmatch(text, end, word.start) or len(digits) > _MAX_DIGITS:
            terms, digits = [], ""
        end, digits = word.end, digits + str(word.value)
        smaller = 0
        while terms and terms[-1] < word.value and _is_scale(word.value):
            smaller += terms.pop()
        # In 二百一十一, the 一 multiplies the ten of 十一.
        teen = 10 < word.value < 20 and terms[-1:] == [1]
        terms.append(word.value - 1 if teen else word.value * (smaller or 1))
        # Years and codes are read in pieces: "nineteen eighty-four", "二〇二一".
        yield from (word.value, terms[-1], sum(terms), int(digits))
