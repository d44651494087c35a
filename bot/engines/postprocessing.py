"""Removes what engines add to a translation, and rejects output that can't be one."""

import html

import regex

from bot.engines.base import Hypotheses
from bot.engines.faults import Cause, Fault
from bot.engines.masking import HTML_ENTITY

# No translation is longer than this allowance plus a multiple of its source, in bytes.
ALLOWANCE_BYTES = 2_000
MAX_GROWTH = 7
MAX_LINES = 50  # a segment has one, but a language model may add a note

_DIRECTION_MARK = regex.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def usable_hypotheses(hypotheses: Hypotheses, source: str) -> Hypotheses:
    """Returns the cleaned hypotheses, without empty or absurdly long ones.

    Raises a Fault if none is left.
    """
    # Cleaning comes second, so that an absurd answer costs no time.
    plausible = [text for text in hypotheses if _has_plausible_size(text, source)]
    cleaned = [clean(text, source) for text in plausible]
    usable = [text for text in cleaned if text]
    if not usable:
        raise Fault(Cause.MALFORMED)
    return usable


def clean(translation: str, source: str) -> str:
    """Returns the translation without the HTML escapes and direction marks that an engine added."""
    if "&" in translation:
        translation = HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), translation)
    if not translation.isascii() and not _DIRECTION_MARK.search(source):
        translation = _DIRECTION_MARK.sub("", translation)
    return translation.strip()


def _has_plausible_size(translation: str, source: str) -> bool:
    # Encoding also raises on a lone surrogate, which JSON allows but nothing else accepts.
    if len(translation.encode()) >= ALLOWANCE_BYTES + MAX_GROWTH * len(source.encode()):
        return False
    return len(translation.splitlines()) <= MAX_LINES
