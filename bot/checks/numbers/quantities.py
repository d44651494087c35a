"""Reads quantities: numbers together with their unit or currency."""

import re
from itertools import pairwise, product
from typing import NamedTuple

from bot.checks.numbers import units
from bot.checks.numbers.name_table import Name
from bot.checks.numbers.numerals import Numeral, Value
from bot.checks.numbers.vocabulary import NumberWord

_MAX_SYMBOL_LENGTH = 4
_MAX_GAP_BETWEEN_PARTS = len(" and ")
_SYMBOL_BEFORE = re.compile(r"(?<![a-z])([a-z]{0,3}[^\w\s]|[a-z]{3}) ?$")
_CALENDAR_YEAR = re.compile(r"\d{4} ?(?:[年년]|г\.|год|ро[кц]|yil)")  # no length of time
# "10-foot", "5 millions de dollars", "3个小时"
_BEFORE_UNIT = re.compile(r"[ -]?(?:de |d'|di |of |[多余]|[个個](?!月))?")


class Quantity(NamedTuple):
    """A number, and the units or currencies that it may have. Often it has none."""

    start: int
    end: int
    values: set[Value]
    units: frozenset[str] = frozenset()

    @property
    def kinds(self) -> set[str]:
        return set(map(units.kind, self.units))

    def equals(self, other: "Quantity") -> bool:
        """Whether the other quantity is this one, in the same unit or converted."""
        if self.units & other.units and self.values & other.values:
            return True
        return any(
            units.is_conversion(float(value), unit, float(other_value), other_unit)
            for unit in self.units
            for other_unit in other.units
            for value in self.values
            for other_value in other.values
        )


def of_numerals(numerals: list[Numeral], text: str, language: str) -> list[Quantity]:
    """Returns each numeral's quantity. Both parts of "1 h 30 min" have the total too."""
    found = [_of_numeral(numeral, text, language) for numeral in numerals]
    for first, second in pairwise(found):
        if second.start - first.end <= _MAX_GAP_BETWEEN_PARTS and first.values and second.values:
            _share_total(first, second)
    return found


def _share_total(first: Quantity, second: Quantity) -> None:
    for large, small in product(first.units, second.units):
        if (ratio := units.ratio(large, small)) > 1:
            total = max(first.values) * ratio + max(second.values)
            first.values.add(total / ratio)
            second.values.add(total)
            return


def _of_numeral(numeral: Numeral, text: str, language: str) -> Quantity:
    """Returns the numeral with the currency before it, or else with the unit after it."""
    before = _SYMBOL_BEFORE.search(
        text, max(0, numeral.start - _MAX_SYMBOL_LENGTH - 1), numeral.start
    )
    if before and (currencies := units.symbols_before_number(language).get(before[1])):
        return Quantity(before.start(), numeral.end, numeral.values, currencies)
    if _CALENDAR_YEAR.match(text, numeral.start):
        return Quantity(numeral.start, numeral.end, numeral.values)
    # The "m" of "5 m" and the "mil" of "5 miligramos" may have been read as a scale.
    if not numeral.is_surely_scaled and (unit := _unit_after(numeral.digits_end, text, language)):
        return Quantity(numeral.start, unit.end, numeral.readings | numeral.totals, unit.meanings)
    if unit := _unit_after(numeral.end, text, language):
        return Quantity(numeral.start, unit.end, numeral.values, unit.meanings)
    return Quantity(numeral.start, numeral.end, numeral.values)


def of_word(word: NumberWord, text: str, language: str) -> Quantity:
    """Returns the number word with the unit after it."""
    if unit := _unit_after(word.end, text, language):
        return Quantity(word.start, unit.end, {word.value}, unit.meanings)
    return Quantity(word.start, word.end, {word.value})


def _unit_after(position: int, text: str, language: str) -> Name[str] | None:
    gap = _BEFORE_UNIT.match(text, position)
    return units.names_after_number(language).at(text, gap.end() if gap else position)
