"""Builds the buttons under a message, and reads the data that a tap on one sends back."""

from collections.abc import Sequence

from telegram import InlineKeyboardButton

from bot.errors import ExpiredError

Keyboard = Sequence[Sequence[InlineKeyboardButton]]

MAX_DIGITS = 17  # any such number fits in an SQLite integer


def button(label: str, action: str, *values: object) -> InlineKeyboardButton:
    """Returns a button that calls `commands.BUTTONS[action]` with the values as strings."""
    data = ":".join([action, *map(str, values)])
    return InlineKeyboardButton(label, callback_data=data)


def grid(buttons: Sequence[InlineKeyboardButton], width: int) -> Keyboard:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def page_buttons(action: str, page: int, pages: int) -> list[InlineKeyboardButton]:
    """Returns buttons for the previous and the next page, where those exist. Pages count from 0."""
    neighbours = {"«": page - 1, "»": page + 1}
    return [button(label, action, to) for label, to in neighbours.items() if 0 <= to < pages]


def ticked(label: str, is_on: bool) -> str:
    """Returns the label, with a tick in front if its option is on."""
    return f"✓ {label}" if is_on else label


def parse_number(value: str) -> int:
    """Returns a number from a button's data. A client can send any data, so none is trusted."""
    if not (value.isascii() and value.isdigit() and len(value) <= MAX_DIGITS):
        raise ExpiredError
    return int(value)
