"""Compares the units, currencies and months of a message with those of a row."""

from bot.checks.numbers import order
from bot.checks.numbers.name_table import Name
from bot.checks.numbers.parsing import Numbers
from bot.checks.numbers.quantities import Quantity
from bot.notes import Note
from bot.text import spans

_MAX_QUANTITIES = 100  # of each text, since every pair of them is compared


def changed_quantity(message: Numbers, row: Numbers) -> Note | None:
    """Reports a number that has another unit or currency, or has changed places with another."""
    originals = message.quantities[:_MAX_QUANTITIES]
    if not any(original.units for original in originals):
        return None
    translations = row.quantities[:_MAX_QUANTITIES]
    lost = _without_equal(originals, translations)
    invented = _without_equal(translations, originals)
    for right in lost:
        for wrong in invented:
            if right.units & wrong.units and _are_swapped(right, wrong, originals, translations):
                other = next(each for each in originals if each.values & wrong.values)
                first, second = sorted((right, other), key=lambda quantity: quantity.start)
                return order.swapped(_written(first, message), _written(second, message))
    for right in lost:
        for wrong in invented:
            if right.values & wrong.values and right.kinds & wrong.kinds:
                return changed(_written(right, message), _written(wrong, row))
    return None


def changed_month(message: Numbers, row: Numbers) -> Note | None:
    """Reports a month of the message that the row lacks, if the row has another in its place."""
    if not message.month_names:
        return None
    lost, invented = _months_only_in(message, row), _months_only_in(row, message)
    if not (lost and invented):
        return None
    # Of "may" and "June", the longer is surely a month.
    right = max(lost, key=lambda name: name.end - name.start)
    return changed(_written(right, message), _written(invented[0], row))


def changed(right: str, wrong: str) -> Note:
    return Note("It has {wrong} where the original has {right}.", wrong=wrong, right=right)


def _without_equal(own: list[Quantity], others: list[Quantity]) -> list[Quantity]:
    """Returns the quantities with a unit that are not among the others, even converted."""
    return [one for one in own if one.units and not any(map(one.equals, others))]


def _are_swapped(
    right: Quantity, wrong: Quantity, originals: list[Quantity], translations: list[Quantity]
) -> bool:
    """Whether each text has, elsewhere, the number that the other gives to this unit."""
    return any(each.values & wrong.values for each in originals) and any(
        each.values & right.values for each in translations
    )


def _months_only_in(own: Numbers, other: Numbers) -> list[Name[int]]:
    return [
        name
        for name in own.month_names
        if not name.meanings & other.months and not _is_copied(name, own, other)
    ]


def _is_copied(name: Name[int], own: Numbers, other: Numbers) -> bool:
    """Whether the other text has the same word and doesn't read it as a month, as with "Julia"."""
    word = own.text[name.start : name.end]
    is_month_there = any(other.text[start:end] == word for start, end, _ in other.month_names)
    return bool(spans.whole_words(other.text, word)) and not is_month_there


def _written(found: Quantity | Name[int], numbers: Numbers) -> str:
    return numbers.as_written(found.start, found.end)
