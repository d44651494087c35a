"""Compares the numbers of a message with those of a row, and describes the first difference."""

import re
from itertools import islice

from bot.checks.numbers import equivalents, omissions
from bot.checks.numbers.numerals import Numeral
from bot.checks.numbers.parsing import Numbers
from bot.checks.numbers.unit_comparison import changed, changed_month, changed_quantity
from bot.checks.numbers.vocabulary import NumberWord
from bot.notes import Note

_MAX_UNMATCHED = 20  # numerals to look at, since each costs a search of the other text

_NEGATIVE_NUMBER = re.compile(r"(?<=[^\d\n] )[-−]\d[\d.,]{0,20}(?<=\d)")
_MINUS_OR_BELOW_ZERO = re.compile(
    r"[-−–]|min|moins|meno|мин|мін|[nz][ue][lr]|cero|нул|[负負]|零下|氷点|マイナス|영하|ลบ|منفی"
)


def first_difference(message: Numbers, row: Numbers) -> Note | None:
    """Returns a note on the first number, unit, currency or month that the row has wrong."""
    return (
        _different_number(message, row)
        or changed_quantity(message, row)
        or changed_month(message, row)
    )


def _different_number(message: Numbers, row: Numbers) -> Note | None:
    if not (message.has_digits or row.has_digits):
        return _changed_word(message, row)
    lost = _unmatched(message, row)
    invented = _unmatched(row, message)
    if lost and invented:
        return changed(message.text_of(lost[0]), row.text_of(invented[0]))
    return (
        _changed_code(message, row)
        or _lost_numeral(lost, message, row)
        or _lost_minus(message, row)
        or _invented_numeral(invented, message, row)
    )


def _unmatched(own: Numbers, other: Numbers) -> list[Numeral]:
    """Returns the numerals of one text that the other has in no form."""
    unmatched = (each for each in own.numerals if not equivalents.has_equivalent(each, own, other))
    return list(islice(unmatched, _MAX_UNMATCHED))


def _changed_word(message: Numbers, row: Numbers) -> Note | None:
    """Reports a changed number word, if each text has only one: many have other meanings too."""
    if len(message.words) != 1 or not _is_surely_a_number(message.words[0]) or len(row.words) != 1:
        return None
    [right], [wrong] = message.words, row.words
    if not _is_surely_a_number(wrong):
        return None
    # "Five" may be "siebzehn Uhr", and "half past six" is "halb sieben".
    if abs(right.value - wrong.value) in (0, 12) or message.mentions_half or row.mentions_half:
        return None
    return changed(message.text_of(right), row.text_of(wrong))


def _is_surely_a_number(word: NumberWord) -> bool:
    # One syllable of Chinese or Korean, or a few Arabic letters, may be part of any word.
    is_long_enough = word.end - word.start > 2
    return word.is_exact and is_long_enough and 2 < word.value < 100


def _changed_code(message: Numbers, row: Numbers) -> Note | None:
    """Reports a code such as "AB-12" that has kept its digits but has other Latin letters."""
    if not (message.has_digits and message.codes):
        return None
    new_codes = {_digits(key): code for key, code in row.codes.items() if key not in message.codes}
    for key, code in message.codes.items():
        if key not in row.codes and _digits(key) in new_codes:
            return changed(code, new_codes[_digits(key)])
    return None


def _digits(code: str) -> str:
    return re.sub(r"\D", "", code)


def _lost_numeral(lost: list[Numeral], message: Numbers, row: Numbers) -> Note | None:
    for numeral in lost:
        if not omissions.may_be_omitted(numeral, message, row):
            return Note("{text} is missing.", text=message.text_of(numeral))
    return None


def _lost_minus(message: Numbers, row: Numbers) -> Note | None:
    negative = message.search(_NEGATIVE_NUMBER) if message.has_digits else None
    if negative and not row.search(_MINUS_OR_BELOW_ZERO):
        return Note("{text} is missing.", text=negative[0])
    return None


def _invented_numeral(invented: list[Numeral], message: Numbers, row: Numbers) -> Note | None:
    for numeral in invented:
        if not omissions.may_be_omitted(numeral, row, message):
            return Note("The original has no {number}.", number=row.text_of(numeral))
    return None
