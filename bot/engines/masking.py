"""Hiding protected spans behind markers such as `[0]`, which engines copy through."""

import html
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from bot.records import Request
from bot.text import spans

# Engines pad a marker, and write it with the target script's brackets and digits.
MARKER = regex.compile(r"[\[［【] ?(\d{1,5}) ?[\]］】]")
_ENTITY = regex.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_DIRECTION_MARK = regex.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    hidden: tuple[str, ...]

    def restore(self, translation: str) -> str:
        """Puts the hidden spans back. One whose marker was lost stays lost, for the checks."""
        return MARKER.sub(self._reveal, translation) if self.hidden else translation

    def _reveal(self, marker: regex.Match[str]) -> str:
        if (number := int(marker[1])) >= len(self.hidden):
            return marker[0]
        span = self.hidden[number]
        if not spans.ADDRESS.fullmatch(span) or marker.string == self.text:
            return span
        # Japanese sets a particle right against the marker, where it would join the link.
        before = marker.string[: marker.start()][-1:]
        after = marker.string[marker.end() :][:1]
        return " " * before.isalnum() + span + " " * after.isalnum()


def mask(text: str, stretches: Iterable[spans.Span]) -> Masked:
    """Hides `stretches`, and whatever in the text already looks like a marker."""
    hidden: list[str] = []
    parts, position = [], 0
    for start, end in spans.merged([*stretches, *(m.span() for m in MARKER.finditer(text))]):
        parts += [text[position:start], f"[{len(hidden)}]"]
        hidden.append(text[start:end])
        position = end
    return Masked("".join(parts) + text[position:], tuple(hidden))


def mask_request(request: Request) -> Masked:
    text = request.text
    stretches = spans.protected(text, request.verbatim)
    # With the sender's own entities hidden, any entity in an answer is the engine's escaping.
    stretches += [match.span() for match in _ENTITY.finditer(text)]
    for term in request.terms:
        if term.source == term.target:
            stretches += spans.whole_words(text, term.source, regex.IGNORECASE)
    return mask(text, stretches)


def markers(text: str) -> list[int]:
    return sorted(map(int, MARKER.findall(text)))


def tidy(translation: str, source: str) -> str:
    """An engine's text without the HTML escapes and direction marks that it added."""
    if "&" in translation:
        translation = _ENTITY.sub(lambda entity: html.unescape(entity[0]), translation)
    if not translation.isascii() and not _DIRECTION_MARK.search(source):
        translation = _DIRECTION_MARK.sub("", translation)
    return translation.strip()
