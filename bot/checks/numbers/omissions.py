"""Decides whether a numeral may be absent from a text, because words can imply it."""

import re

from bot.checks.numbers.numerals import Numeral, Value
from bot.checks.numbers.parsing import Numbers
from bot.text.languages import base

# These write 1 and 2 where others have an article, a dual or a word such as "alone" or "pair".
_LANGUAGES_WITH_COUNTERS = ("ja", "ko", "zh")
_LANGUAGES_WITH_DUAL = ("ar", "he")
# Halves and quarters of a unit, of a year in months, of an hour in minutes, and of 100%.
_HALVES_AND_QUARTERS = (0.5, 1.5, 2.5, 6, 15, 18, 30, 45, 50, 90)
_MAX_UNKNOWN_WORD = 100  # in a language whose number words ICU lacks
_MAX_UNKNOWN_ORDINAL = 10  # ICU has no ordinals for some languages, and few forms for others

_ONE_BEFORE_WORD = re.compile(r"\b1[ -]?[^\W\d]")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th|er|e|[oa])\b|-\w")
_ALL_DAY = re.compile(r"(?:a|the|all) (?:day|clock)|um die uhr|全天|终日|終日|круглосут")


def may_be_omitted(numeral: Numeral, own: Numbers, other: Numbers) -> bool:
    """Whether `other` may say this numeral of `own` with words such as "a" or "half an hour"."""
    if not numeral.values:
        return False
    value = max(numeral.values)
    if value <= 2 and _has_grammar_for_one_and_two(own, other):
        return value == int(value)
    if value == 1 and _ONE_BEFORE_WORD.match(own.text, numeral.start):
        return True
    if value == 24 and other.search(_ALL_DAY):
        return True
    if (numeral.start in own.fraction_positions or _may_be_half(value)) and other.mentions_half:
        return True
    if not other.vocabulary.has_number_words:
        return value <= _MAX_UNKNOWN_WORD
    is_ordinal = _ORDINAL_ENDING.match(own.text, numeral.end) is not None
    return is_ordinal and value <= _MAX_UNKNOWN_ORDINAL


def _has_grammar_for_one_and_two(own: Numbers, other: Numbers) -> bool:
    return (
        base(own.language) in _LANGUAGES_WITH_COUNTERS
        or base(other.language) in _LANGUAGES_WITH_DUAL
    )


def _may_be_half(value: Value) -> bool:
    """Whether the value can be said with "half" or "quarter", as 30 minutes or 500,000 can."""
    return value in _HALVES_AND_QUARTERS or (value > 1000 and "5" in str(value)[:2])
