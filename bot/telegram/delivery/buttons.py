"""Builds the buttons under a message, and reads the data that a tap on one sends back."""

from collections.abc import Sequence

from bot.errors import ExpiredError

Button = dict[str, str]  # the Bot API's inline keyboard button, as JSON
Keyboard = Sequence[Sequence[Button]]

MAX_DIGITS = 17  # any such number fits in an SQLite integer


def button(label: str, action: str, *values: object) -> Button:
    """Returns a button that calls `commands.BUTTONS[action]` with the values as strings."""
    data = ":".join([action, *map(str, values)])
    return {"text": label, "callback_data": data}


def link_button(label: str, url: str) -> Button:
    return {"text": label, "url": url}


def grid(buttons: Sequence[Button], width: int) -> Keyboard:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def page_buttons(action: str, page: int, pages: int) -> list[Button]:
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
