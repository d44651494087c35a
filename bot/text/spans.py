"""Stretches of a message that must come through translation unchanged."""

from collections.abc import Iterable

import regex

_PROTECTED = regex.compile(
    r"""
      ```.+?``` | `[^`\n]+`
    | (?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)'"]
    | [\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | (?<!\w)[@\#]\w+
    | (?:(?=\p{Extended_Pictographic}|\p{Regional_Indicator})\X)+
    """,
    regex.VERBOSE | regex.DOTALL,
)


def protected(text: str, verbatim: Iterable[str] = ()) -> list[tuple[int, int]]:
    """Where the links, mentions, hashtags, addresses, code, emoji and `verbatim` stretches are.

    The (start, end) ranges are in order and do not overlap.
    """
    found = [match.span() for match in _PROTECTED.finditer(text)]
    found += [m.span() for part in verbatim for m in regex.finditer(regex.escape(part), text)]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans


def prose(text: str, verbatim: Iterable[str] = ()) -> str:
    """The text with a space in place of each protected span."""
    for start, end in reversed(protected(text, verbatim)):
        text = f"{text[:start]} {text[end:]}"
    return text
