"""Finds rows that have lost or changed a link, mention, piece of code, placeholder or emoji."""

import re
from collections import Counter

from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.notes import Note
from bot.text import spans

_MAX_CHARACTERS_SHOWN = 60
_EMOJI_COLOUR_SELECTOR = "\ufe0f"  # engines add and drop it freely
_ADDRESS_CHARACTER = re.compile("[A-Za-z0-9_]")


def check(row: ParsedRow) -> list[Note]:
    """Reports the first protected span that the row has less often than the message."""
    for span, count in _span_counts(row.message).items():
        if row.text.count(span) < count or _is_extended(span, row.text):
            return [Note("{text} is missing.", text=_shortened(span))]
    return []


@once_per_text
def _span_counts(message: ParsedMessage) -> Counter[str]:
    texts = (message.text[start:end] for start, end in message.protected_spans)
    return Counter(text.rstrip(_EMOJI_COLOUR_SELECTOR) for text in texts)


def _is_extended(span: str, text: str) -> bool:
    """Whether the text has an address only as the start of a longer one: "@bo99" in "@bo999"."""
    if not (span[-1].isalnum() and spans.ADDRESS.fullmatch(span)):
        return False
    _, *continuations = text.split(span)
    return all(_ADDRESS_CHARACTER.match(continuation) for continuation in continuations)


def _shortened(span: str) -> str:
    if len(span) > _MAX_CHARACTERS_SHOWN:
        return span[:_MAX_CHARACTERS_SHOWN] + "…"
    return span
