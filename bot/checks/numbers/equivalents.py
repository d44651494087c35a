"""Looks for a numeral of one text in another, in any form that means the same.

Throughout, `own` is the text that has the numeral, and `other` is the text that is searched.
"""

import re
from collections.abc import Iterator

from bot.checks.numbers.numerals import Numeral
from bot.checks.numbers.parsing import Numbers
from bot.text.languages import base

# What to add to a year of another calendar: Buddhist, the Republic of China's, Japan's eras.
_ERA_OFFSETS = {"th": (-543,), "zh": (1911,), "ja": (2018, 1988, 1925, 1867)}
_RECENT_YEARS = range(1800, 2100)
_YEARS_NAMED_BY_CENTURY = range(1000, 2100)
_CENTURY = re.compile(r"世[纪紀]|century|jahrhundert|siecle|siglo|\bвек")

_TENTHS = re.compile(r" ?[割成折]")
_MAX_CONVERSIONS_TRIED = 20  # for each numeral, so that the cost stays linear in a long text


def has_equivalent(numeral: Numeral, own: Numbers, other: Numbers) -> bool:
    """Whether the other text has this numeral in any form."""
    if numeral.zero_padded and numeral.zero_padded not in other.zero_padded:
        return _may_lose_leading_zeros(numeral, own, other)
    if _has_opposite_meridiem(numeral, other):
        return False
    values = numeral.values
    if values & other.values:
        return True
    # "5 to 6 million" may become "5 million to 6 million", but not "5 to 6 billion".
    if numeral.is_surely_scaled:
        if numeral.readings & other.unscaled_digit_values:
            return not _surely_has_no_scale(other)
    elif numeral.readings & other.digit_values:
        return True
    integers = [int(value) for value in values if value == int(value)]
    return (
        bool(values & other.word_values)
        or _has_all_parts(numeral, own, other)
        or _is_regrouped(numeral, own, other)
        or any(_has_as_date_or_time(integer, own, other) for integer in integers)
        or _is_converted(numeral, own, other)
    )


def _may_lose_leading_zeros(numeral: Numeral, own: Numbers, other: Numbers) -> bool:
    """Whether the other text has the numeral regrouped, in words or as a time of day."""
    if _is_regrouped(numeral, own, other) or numeral.values & other.word_values:
        return True
    is_time = numeral.hour in own.hours or numeral.hour in other.hours
    return is_time and _has_all_parts(numeral, own, other)


def _has_opposite_meridiem(numeral: Numeral, other: Numbers) -> bool:
    """Whether "5 am" occurs in the other text only as "5 pm", or the reverse."""
    if not numeral.meridiem:
        return False
    opposite = "pm" if numeral.meridiem == "am" else "am"
    return other.meridiems.get(numeral.hour) == {opposite}


def _surely_has_no_scale(numbers: Numbers) -> bool:
    """Whether the text has no word such as "million", in a language where we would know it."""
    # Languages that count in lakhs borrow "million", which CLDR doesn't list for them.
    known_values = numbers.vocabulary.words.values()
    if 10**6 not in known_values and 10**8 not in known_values:
        return False
    has_scaled_numeral = any(numeral.scale > 1 for numeral in numbers.numerals)
    return not has_scaled_numeral and all(word.value < 1000 for word in numbers.words)


def _is_regrouped(numeral: Numeral, own: Numbers, other: Numbers) -> bool:
    """Whether the numeral is in a long number, such as a phone number, that both texts have."""
    return own.long_numbers_by_position.get(numeral.start) in other.long_numbers


def _has_all_parts(numeral: Numeral, own: Numbers, other: Numbers) -> bool:
    """Whether the numeral has parts, as a time or date does, and the other text has each."""
    if not numeral.parts:
        return False
    first, *rest = numeral.parts
    if rest in ([15], [30], [45]) and other.mentions_half:
        # 19:30 is "half past seven" and "halb acht".
        return other.has_any({first, first + 1, first % 12, first % 12 + 1})
    needed = [first, *(part for part in rest if part != 0)]  # "10:00" may be "10"
    return all(other.has_any({part}) or _has_as_date_or_time(part, own, other) for part in needed)


def _has_as_date_or_time(value: int, own: Numbers, other: Numbers) -> bool:
    """Whether the other text writes this hour, month, year or century in another way."""
    alternatives = {*_equivalent_years(value, own, other), *_equivalent_hours(value, own, other)}
    return other.has_any(alternatives) or value in other.months or value in other.roman_numerals


def _equivalent_hours(hour: int, own: Numbers, other: Numbers) -> set[int]:
    """Returns the other names of an hour, if either text uses it as a time of day."""
    if hour > 24 or not (own.hours or other.hours):
        return set()
    hours: set[int] = set()
    if _may_change_with_clock(hour, own):
        on_other_clock = {hour - 12, hour + 12}
        if hour in (0, 24):
            on_other_clock |= {0, 24}
        hours = {each for each in on_other_clock if _may_change_with_clock(each, other)}
    if own.mentions_half or other.mentions_half:
        hours |= {hour - 1, hour + 1, hour + 11}  # "halb 8" is 7:30 or 19:30
    return {each for each in hours if hour in own.hours or each in other.hours}


def _may_change_with_clock(hour: int, numbers: Numbers) -> bool:
    """Whether the 12- and 24-hour clocks may differ on this hour. 5 am is not 17, nor 12 pm 0."""
    same_on_both = "pm" if hour == 12 else "am"
    return numbers.meridiems.get(hour) != {same_on_both}


def _equivalent_years(value: int, own: Numbers, other: Numbers) -> Iterator[int]:
    """Yields the value as a year with two or four digits, in other calendars, and as a century."""
    if value < 100:
        if value in own.two_digit_years:
            yield from (1800 + value, 1900 + value, 2000 + value)
        if own.search(_CENTURY):
            yield from range((value - 1) * 100, value * 100, 10)  # its decades
    if value in _RECENT_YEARS:
        last_digits = value % 100
        if last_digits in other.two_digit_years or last_digits in other.word_values:
            yield last_digits
        for offset in _ERA_OFFSETS.get(base(other.language), ()):
            yield value - offset
    if value in _YEARS_NAMED_BY_CENTURY and other.search(_CENTURY):
        yield value // 100 + 1
    for offset in _ERA_OFFSETS.get(base(own.language), ()):
        if value + offset >= _RECENT_YEARS.start:
            yield value + offset


def _is_converted(numeral: Numeral, own: Numbers, other: Numbers) -> bool:
    """Whether the other text has this quantity in another unit."""
    quantity = own.numeral_quantities[numeral.start]
    if quantity.units and any(map(quantity.equals, other.quantities[:_MAX_CONVERSIONS_TRIED])):
        return True
    return any(
        _is_tenths_as_percentage(numeral, own.text, counterpart)
        or _is_tenths_as_percentage(counterpart, other.text, numeral)
        for counterpart in other.numerals[:_MAX_CONVERSIONS_TRIED]
    )


def _is_tenths_as_percentage(tenths: Numeral, text: str, percentage: Numeral) -> bool:
    """Whether the numerals match as 3割 does 30%, 8折 does 20% off, and 85折 does 15% off."""
    if not _TENTHS.match(text, tenths.end):
        return False
    return any(
        percentage.values & {10 * value, 100 - 10 * value, 100 - value} for value in tenths.values
    )
