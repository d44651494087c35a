"""Replaces protected spans with markers such as `[0]`, and restores them in a translation."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

from bot.records import Request
from bot.text import spans

# Engines may pad a marker with spaces, or write it with the target script's brackets and digits.
MARKER = regex.compile(r"[\[［【] ?(\d{1,5}) ?[\]］】]")
HTML_ENTITY = regex.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")


@dataclass(frozen=True, slots=True)
class Masked:
    """A text with markers. The marker `[n]` stands for `hidden[n]`."""

    text: str
    hidden: tuple[str, ...]

    def restore(self, translation: str) -> str:
        """Returns the translation with the hidden spans in place of their markers.

        A span whose marker was lost is left out, so that the checks report it.
        """
        if not self.hidden:
            return translation
        return MARKER.sub(self._replacement, translation)

    def _replacement(self, marker: regex.Match[str]) -> str:
        number = int(marker[1])
        if number >= len(self.hidden):
            return marker[0]
        span = self.hidden[number]
        translation = marker.string
        if not spans.ADDRESS.fullmatch(span) or translation == self.text:
            return span
        # Japanese puts a particle right next to the marker, where it would become part of a link.
        if translation[: marker.start()][-1:].isalnum():
            span = " " + span
        if translation[marker.end() :][:1].isalnum():
            span = span + " "
        return span


def mask(text: str, protected: Iterable[spans.Span]) -> Masked:
    """Hides the given spans, and anything in the text that already looks like a marker."""
    lookalikes = [match.span() for match in MARKER.finditer(text)]
    hidden: list[str] = []
    parts = []
    position = 0
    for start, end in spans.merged([*protected, *lookalikes]):
        parts.append(text[position:start])
        parts.append(f"[{len(hidden)}]")
        hidden.append(text[start:end])
        position = end
    parts.append(text[position:])
    return Masked("".join(parts), tuple(hidden))


def mask_request(request: Request) -> Masked:
    """Hides the request's protected spans, HTML entities and do-not-translate terms."""
    text = request.text
    protected = spans.protected(text, request.verbatim)
    # With the sender's own entities hidden, any entity in an answer is the engine's escaping.
    protected += [match.span() for match in HTML_ENTITY.finditer(text)]
    for term in request.terms:
        if term.source == term.target:
            protected += spans.whole_words(text, term.source, regex.IGNORECASE)
    return mask(text, protected)


def marker_numbers(text: str) -> list[int]:
    """Returns the number of each marker in the text, in ascending order."""
    return sorted(int(number) for number in MARKER.findall(text))
