"""Finds units of measurement and currencies in a text, by their names and symbols in CLDR."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from icu4py.messageformat import MessageFormat

from bot.checks.numbers.name_table import NameTable
from bot.checks.numbers.vocabulary import normalise
from bot.text import words


class Unit(NamedTuple):
    """How a unit converts to the base unit of its dimension."""

    dimension: str
    factor: float
    is_approximate: bool = False  # whether a conversion to or from it is usually rounded
    zero: float = 0  # its reading where the base unit reads 0


# The keys are CLDR's identifiers. ICU's bindings don't expose its conversion factors.
UNITS = {
    "millimeter": Unit("length", 0.001),
    "centimeter": Unit("length", 0.01),
    "meter": Unit("length", 1),
    "kilometer": Unit("length", 1000),
    "inch": Unit("length", 0.0254, True),
    "foot": Unit("length", 0.3048, True),
    "yard": Unit("length", 0.9144, True),
    "mile": Unit("length", 1609.344, True),
    "microgram": Unit("mass", 1e-6),
    "milligram": Unit("mass", 0.001),
    "gram": Unit("mass", 1),
    "kilogram": Unit("mass", 1000),
    "tonne": Unit("mass", 1e6),
    "ounce": Unit("mass", 28.35, True),
    "pound": Unit("mass", 453.6, True),
    "milliliter": Unit("volume", 0.001),
    "centiliter": Unit("volume", 0.01),
    "liter": Unit("volume", 1),
    "teaspoon": Unit("volume", 0.005, True),
    "tablespoon": Unit("volume", 0.015, True),
    "fluid-ounce": Unit("volume", 0.02957, True),
    "gallon": Unit("volume", 3.785, True),
    "hectare": Unit("area", 1),
    "acre": Unit("area", 0.4047, True),
    "celsius": Unit("temperature", 1),
    "fahrenheit": Unit("temperature", 5 / 9, True, zero=32),
    "second": Unit("time", 1),
    "minute": Unit("time", 60),
    "hour": Unit("time", 3600),
    "day": Unit("time", 86400),
    "week": Unit("time", 7 * 86400),
    "month": Unit("time", 30 * 86400),
    "year": Unit("time", 12 * 30 * 86400),
    "kilobyte": Unit("data", 1e3),
    "megabyte": Unit("data", 1e6),
    "gigabyte": Unit("data", 1e9),
    "terabyte": Unit("data", 1e12),
    "watt": Unit("power", 1),
    "kilowatt": Unit("power", 1e3),
    "megawatt": Unit("power", 1e6),
}
_SPEEDS = {"mile-per-hour": "mile", "kilometer-per-hour": "kilometer"}  # compared as distances
_CURRENCIES = (
    *("USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "INR"),
    *("PKR", "KRW", "RUB", "UAH", "PLN", "CZK", "HUF", "SEK", "NOK", "DKK", "TRY", "BRL", "MXN"),
    *("ARS", "ILS", "AED", "SAR", "EGP", "THB", "VND", "IDR"),
)
_COUNTS = (1, 2, 5, 11, 1.5)  # to get each plural form
_SYMBOLS_THAT_ARE_WORDS = ("in", "s", "try")  # "s" also ends "the 80s"
_MAX_ROUNDING_ERROR = 0.06
_MAX_ROUNDING_ERROR_DEGREES = 1
_FORMATTED_NUMBER = re.compile(r"\d[\d.,]*")


def kind(unit: str) -> str:
    """Returns "money", "time" or "measure". An engine confuses only units of one kind."""
    if unit not in UNITS:
        return "money"
    return "time" if UNITS[unit].dimension == "time" else "measure"


def ratio(unit: str, other_unit: str) -> Decimal:
    """Returns how many of the other unit make one of this, or 0 if they don't convert."""
    one, other = UNITS.get(unit), UNITS.get(other_unit)
    if not one or not other or one.dimension != other.dimension or one.zero != other.zero:
        return Decimal(0)
    return Decimal(str(one.factor)) / Decimal(str(other.factor))


def is_conversion(value: float, unit: str, new_value: float, new_unit: str) -> bool:
    """Whether the two quantities are the same, within the rounding that their units invite."""
    old, new = UNITS.get(unit), UNITS.get(new_unit)
    if not old or not new or old == new or old.dimension != new.dimension:
        return False

    def convert(reading: float) -> float:
        return abs((reading - old.zero) * old.factor / new.factor + new.zero)

    tolerance = _MAX_ROUNDING_ERROR if old.is_approximate or new.is_approximate else 1e-9
    margin = _MAX_ROUNDING_ERROR_DEGREES if old.dimension == "temperature" else 0
    # Numerals are read without their sign, which matters for temperatures.
    return any(
        abs(new_value - exact) <= max(tolerance * exact, margin)
        for exact in (convert(value), convert(-value))
    )


@lru_cache(maxsize=64)
def names_after_number(tag: str) -> NameTable[str]:
    """Returns the units and currencies that each name may stand for. "Pound" has several."""
    locale = tag.replace("-", "_")
    entries = (*_unit_names(locale), *_currency_names(locale), *_currency_symbols(locale))
    return NameTable(entry for entry in entries if entry[0] not in _SYMBOLS_THAT_ARE_WORDS)


@lru_cache(maxsize=64)
def symbols_before_number(tag: str) -> dict[str, frozenset[str]]:
    """Returns the currencies that each symbol, such as "$" or "usd", may stand for."""
    meanings = defaultdict(set)
    for symbol, currency in _currency_symbols(tag.replace("-", "_")):
        # One or two letters before a number are more often a word or part of a code.
        is_short_word = symbol.isalpha() and len(symbol) < 3
        if not is_short_word and symbol not in _SYMBOLS_THAT_ARE_WORDS:
            meanings[symbol].add(currency)
    return {symbol: frozenset(currencies) for symbol, currencies in meanings.items()}


def _unit_names(locale: str) -> Iterator[tuple[str, str]]:
    for unit in (*UNITS, *_SPEEDS):
        names = _names(f"unit/{unit} unit-width-full-name", locale)
        names |= _names(f"unit/{unit} unit-width-short", locale)
        names |= _names(f"unit/{unit} unit-width-short", "und")  # the international symbol
        if locale.startswith("en"):
            for variant in ("en_US", "en_GB"):
                names |= _names(f"unit/{unit} unit-width-full-name", variant)
        for name in names:
            yield name, _SPEEDS.get(unit, unit)


def _currency_names(locale: str) -> Iterator[tuple[str, str]]:
    """Yields each currency's full name and each word of it, since "US dollars" are "dollars"."""
    yield "元", "CNY"  # In Chinese, CLDR has only the formal name.
    for currency in _CURRENCIES:
        for name in _names(f"currency/{currency} unit-width-full-name precision-integer", locale):
            for part in (name, *words.words(name)):
                yield part, currency


def _currency_symbols(locale: str) -> Iterator[tuple[str, str]]:
    for currency in _CURRENCIES:
        yield currency.lower(), currency
        for symbol_locale in (locale, "und"):
            for width in ("short", "narrow"):
                skeleton = f"currency/{currency} unit-width-{width}"
                written = _formatter(skeleton, symbol_locale).format({"n": 1})
                yield _FORMATTED_NUMBER.sub("", normalise(written)).strip(), currency


def _names(skeleton: str, locale: str) -> set[str]:
    """Returns what ICU writes after a number in this format, in each plural form."""
    formatter = _formatter(skeleton, locale)
    written = (normalise(formatter.format({"n": count})) for count in _COUNTS)
    return {_FORMATTED_NUMBER.split(each)[-1].strip(" .") for each in written}


def _formatter(skeleton: str, locale: str) -> MessageFormat:
    return MessageFormat(f"{{n,number,::{skeleton} latin}}", locale)
