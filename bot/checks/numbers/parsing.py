"""Collects what one text says in numbers: numerals, number words, quantities, dates and codes."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from bot.checks.numbers import months, numerals, quantities, vocabulary
from bot.checks.numbers.name_table import Name
from bot.checks.numbers.numerals import MAX_DIGITS, Numeral, Value
from bot.checks.numbers.quantities import Quantity
from bot.checks.numbers.vocabulary import NumberWord, Vocabulary, is_power_of_ten

_DIGIT = re.compile(r"\d")
_NON_ASCII_DIGIT = re.compile(r"[^\D0-9]|[٫٬]")
_ARABIC_SEPARATORS = {"٫": ".", "٬": ","}
_TWENTY_FOUR_SEVEN = re.compile(
    r"(?<!\d)(?:24 ?[/x] ?7|24 ?h?(?:/| sur )24|7 ?j(?:ours)?(?:/| sur )7)(?!\d)"
)
# These digits are no quantity, and other languages do without them: COVID-19, 24/7, m2.
_NOT_A_QUANTITY = re.compile(
    rf"(?:covid|ковид)\W?19(?!\d)|{_TWENTY_FOUR_SEVEN.pattern}|&#\d+;|(?<=m)[23](?!\d)"
)
_LONG_NUMBER = re.compile(r"\d(?:[ \-‐–/().]{0,2}\d){5,}")
_CODE = re.compile(r"(?<![A-Za-z\d])[A-Z]{1,4}(?:-\d|\d[\dA-Z])[\dA-Z]*(?![A-Za-z\d])")
_TWO_DIGIT_YEAR = re.compile(
    r"(?:['’‘`]|\d[-–/.]|\b(?:fy|annees|anos|anni|jaren|lata?|latach) ?)(?=(\d\d)(?!\d))"
    r"|(?<!\d)(\d\d)(?='?s\b|er|-?[ехxi]\b|-tal| ?[年년]|\. ?l[ea]t| ?г(?:од|\.)|[-–/]\d)"
)
_ROMAN_NUMERAL = re.compile(r"\b([IVX]+)e?\b")
_FRACTION = re.compile(r"(?<![\d/])(?:1[/⁄][24]|3[/⁄]4)(?![\d/])")
_HALF_OR_QUARTER = re.compile(
    r"\bhal[bfv]|(?:ein|andert)halb|quarter|viertel|kwart|\b(?:pul|w?poł|demie?|medi[ao]|mei[ao])\b"
    r"|\bmezz[ao]|\bquart\b|\bcuarto|\bпол(?:овин|часа|года|милл|утора|тор|\b)|\bпів|半|반\b|نصف|نیم"
)
_HOUR_AFTER_HALF_OR_QUARTER = re.compile(
    r"\b(?:hal[bfv]|quarter|viertel|kwart)(?: (?:past|to|nach|vor|over|voor))? (\d\d?)\b"
)
_BETWEEN_TIMES = re.compile(r",? ?(?:[-–~〜至到,]|to|till|until|and|or|bis|und|oder|a|et|y|до|и) ?")
_BETWEEN_NUMBER_WORDS = re.compile(r"[ -]?(?:[^\W\d]{1,3}[ -]?)?")  # "two hundred and five"


class Numbers:
    """The numbers of one text. Each kind is read only when a comparison first needs it."""

    def __init__(self, original: str, language: str) -> None:
        self.language = language
        self.has_digits = _DIGIT.search(original) is not None
        self._original = original
        self._searches: dict[re.Pattern[str], re.Match[str] | None] = {}

    @cached_property
    def text(self) -> str:
        """The normalised text, with ASCII digits. All positions refer to it."""
        text = vocabulary.normalise(self._original)
        if self.has_digits:
            return _NOT_A_QUANTITY.sub(lambda match: " " * len(match[0]), _with_ascii_digits(text))
        return text

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary.for_language(self.language)

    @cached_property
    def numerals(self) -> list[Numeral]:
        return numerals.find(self.text, self.language) if self.has_digits else []

    @cached_property
    def words(self) -> list[NumberWord]:
        return list(self.vocabulary.find_words(self.text))

    @cached_property
    def values(self) -> set[Value]:
        """Every value that the numerals may stand for."""
        return {value for numeral in self.numerals for value in numeral.values}

    @cached_property
    def digit_values(self) -> set[Value]:
        """The numerals' values before scaling, and each part of a time or date."""
        return _digit_values(self.numerals)

    @cached_property
    def unscaled_digit_values(self) -> set[Value]:
        """The `digit_values` of the numerals that may have no scale."""
        return _digit_values([each for each in self.numerals if not each.is_surely_scaled])

    @cached_property
    def word_values(self) -> set[Value]:
        """Every value that the number words may stand for, alone or together."""
        values: set[Value] = set(_values_of_words(self.words, self.text))
        if self.has_digits and _TWENTY_FOUR_SEVEN.search(self._original):
            values |= {24, 7}
        return values

    @cached_property
    def numeral_quantities(self) -> dict[int, Quantity]:
        """Each numeral with its unit or currency, by the numeral's position."""
        found = quantities.of_numerals(self.numerals, self.text, self.language)
        return {numeral.start: each for numeral, each in zip(self.numerals, found, strict=True)}

    @cached_property
    def quantities(self) -> list[Quantity]:
        """The numerals and number words, with their units."""
        # "One" is often an article, and a single Chinese character may be part of any word.
        words = [
            word
            for word in self.words
            if word.is_exact and 1 < word.value < 100 and word.end - word.start > 1
        ]
        in_words = [quantities.of_word(word, self.text, self.language) for word in words]
        return [*self.numeral_quantities.values(), *in_words]

    @cached_property
    def month_names(self) -> list[Name[int]]:
        return months.find(self.text, self.language)

    @cached_property
    def months(self) -> set[int]:
        """The numbers of the months that the text names."""
        return {month for name in self.month_names for month in name.meanings}

    @cached_property
    def hours(self) -> set[Value]:
        """The hours of the day in the text: "5 pm", "17:30", "halb 8", both of "3 to 5 pm"."""
        hours: set[Value] = set(map(int, _HOUR_AFTER_HALF_OR_QUARTER.findall(self.text)))
        start_of_next_time = 0
        for numeral in reversed(self.numerals):
            if (
                numeral.meridiem
                or ":" in self.text_of(numeral)
                or self.vocabulary.hour_suffix.match(self.text, numeral.end)
                or _BETWEEN_TIMES.fullmatch(self.text, numeral.end, start_of_next_time)
            ):
                hours.add(numeral.hour)
                start_of_next_time = numeral.start
        return hours

    @cached_property
    def meridiems(self) -> dict[Value, set[str]]:
        """For each hour, which of "am", "pm" and "" follow it."""
        meridiems: dict[Value, set[str]] = {}
        for numeral in self.numerals:
            meridiems.setdefault(numeral.hour, set()).add(numeral.meridiem)
        return meridiems

    @cached_property
    def two_digit_years(self) -> set[int]:
        """The pairs of digits that are written like a year: "'99", "12.03.21", "80er"."""
        matches = _TWO_DIGIT_YEAR.findall(self.text)
        return {int(after_prefix or before_suffix) for after_prefix, before_suffix in matches}

    @cached_property
    def zero_padded(self) -> set[str]:
        return {numeral.zero_padded for numeral in self.numerals}

    @cached_property
    def codes(self) -> dict[str, str]:
        """Codes such as "AB-12" as they are written, keyed by their letters and digits alone."""
        codes = _CODE.findall(self._original)
        return {_with_ascii_digits(code).replace("-", ""): code for code in codes}

    @cached_property
    def fraction_positions(self) -> set[int]:
        """The positions of the characters of 1/2, 1/4 and 3/4."""
        matches = _FRACTION.finditer(self.text)
        return {position for match in matches for position in range(*match.span())}

    @cached_property
    def roman_numerals(self) -> set[int]:
        known = vocabulary.ROMAN_NUMERALS
        return {known[word] for word in _ROMAN_NUMERAL.findall(self._original) if word in known}

    @cached_property
    def long_numbers_by_position(self) -> dict[int, str]:
        """The bare digits of each long number, such as a phone number, at each of its positions."""
        by_position: dict[int, str] = {}
        for match in _LONG_NUMBER.finditer(self.text):
            has_decimal_point = match[0].count(".") == 1
            if not has_decimal_point:
                digits = re.sub(r"\D", "", match[0])
                by_position |= dict.fromkeys(range(*match.span()), digits)
        return by_position

    @cached_property
    def long_numbers(self) -> set[str]:
        return set(self.long_numbers_by_position.values())

    @property
    def mentions_half(self) -> bool:
        """Whether the text has a word for a half or a quarter."""
        return self.search(_HALF_OR_QUARTER) is not None

    def has_any(self, values: set[int]) -> bool:
        """Whether the text has one of the values, in digits or in words."""
        return bool(values & self.digit_values or values & self.word_values)

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Returns the pattern's first match in the text, searching only once for each pattern."""
        if pattern not in self._searches:
            self._searches[pattern] = pattern.search(self.text)
        return self._searches[pattern]

    def text_of(self, number: Numeral | NumberWord) -> str:
        return self.text[number.start : number.end][:MAX_DIGITS]

    def as_written(self, start: int, end: int) -> str:
        """Returns a part of the normalised text with its original capitals and accents."""
        ends = list(accumulate(len(vocabulary.normalise(each)) for each in self._original))
        return self._original[bisect_right(ends, start) : bisect_right(ends, end)][:MAX_DIGITS]


def _with_ascii_digits(text: str) -> str:
    def to_ascii(match: re.Match[str]) -> str:
        return _ARABIC_SEPARATORS.get(match[0]) or str(unicodedata.decimal(match[0]))

    return _NON_ASCII_DIGIT.sub(to_ascii, text)


def _digit_values(found: list[Numeral]) -> set[Value]:
    return {value for numeral in found for value in (*numeral.readings, *numeral.parts)}


def _values_of_words(words: list[NumberWord], text: str) -> Iterator[int]:
    """Yields each word's value, and the values of the run of adjacent words that ends with it."""
    addends: list[int] = []
    concatenated = ""  # years and codes are read in pieces: "nineteen eighty-four", "二〇二一"
    previous_end = 0
    for word in words:
        is_adjacent = _BETWEEN_NUMBER_WORDS.fullmatch(text, previous_end, word.start)
        if not is_adjacent or len(concatenated) > MAX_DIGITS:
            addends = []
            concatenated = ""
        previous_end = word.end
        concatenated += str(word.value)
        _append_addend(addends, word.value)
        yield from (word.value, addends[-1], sum(addends), int(concatenated))


def _append_addend(addends: list[int], value: int) -> None:
    """Adds a word's value to a sum. A power of ten multiplies the smaller addends before it."""
    multiplier = 0
    while addends and addends[-1] < value and is_power_of_ten(value):
        multiplier += addends.pop()
    if 10 < value < 20 and addends[-1:] == [1]:
        # In 二百一十一, the first 一 multiplies the ten of 十一, and must not be added as well.
        addends.append(value - 1)
    else:
        addends.append(value * (multiplier or 1))
