"""Stretches of a message that must come through translation unchanged."""

from collections.abc import Iterable

import regex

Span = tuple[int, int]

# Scripts that put no space between words, nor between a word and a link.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[^\W{_UNSPACED}]"
_IN_LINK = rf"""[^\s<>()"“”„«»\u3000-\u303f\uff01-\uff65\p{{Extended_Pictographic}}{_UNSPACED}]"""
_LINK_TAIL = rf"(?:{_IN_LINK}|\({_IN_LINK}*+\)|(?<=[/=\#_])[{_UNSPACED}]+)+(?<![.,;:!?'’\]…])"
# A link without a scheme looks like a missing space after a full stop. So its ending must be in
# lower case, and either come before a path or be a common one that is seldom a word.
_HOST = rf"(?<!{_LETTER}|[.-])(?=[\d-]*+\p{{L}})(?:{_LETTER}++(?:-++{_LETTER}++)*+\.)+"
_ENDING = "(?:com|org|net|edu|gov|info|biz|app|dev|xyz|io|de|ru|uk|fr|nl|pl|cz|ch|ua|jp|cn|kr|br)"

EMOJI = (
    r"(?:(?=[^\P{Extended_Pictographic}©®™]|\p{Regional_Indicator}|[©®™\d\#*][\ufe0f\u20e3])\X)+"
)
# These change their meaning when a letter touches them.
ADDRESS = regex.compile(
    rf"""
      (?i:https?://|ftp://|tg://|www\.){_LINK_TAIL}
    | (?<!{_LETTER}|[.+-])(?:{_LETTER}|[.+-])++@(?:{_LETTER}|-)++(?:\.(?:{_LETTER}|-)+)+
    | {_HOST}(?:
          (?:{_ENDING}|[a-z]{{2}})(?::\d+)?/{_LINK_TAIL}
        | {_ENDING}(?:\.[a-z]{{2}})?(?!{_LETTER})(?:\?\w+={_LINK_TAIL})?
      )
    | (?<!{_LETTER})@[A-Za-z0-9_]{_LETTER}*
    | (?<!{_LETTER}|&)\#\d*+\w+
    """,
    regex.VERBOSE,
)
_PROTECTED = regex.compile(
    rf"```.+?``` | `[^`\n]+` | {ADDRESS.pattern} | {EMOJI}", regex.VERBOSE | regex.DOTALL
)
# Most messages hold none of these, and this search is far cheaper than the one above.
_HINT = regex.compile(
    r"[`@#\u20e3\p{Extended_Pictographic}\p{Regional_Indicator}\ufe0f]|://|(?i:www\.)|\.[a-z]{2}"
)
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}")


def protected(text: str, verbatim: Iterable[str] = ()) -> list[Span]:
    """Where the links, mentions, hashtags, addresses, code, emoji and `verbatim` stretches are.

    The (start, end) ranges are in order and do not overlap.
    """
    found = [match.span() for match in _PROTECTED.finditer(text)] if _HINT.search(text) else []
    for part in filter(str.strip, verbatim):
        # Code such as `id` must not also freeze the middle of "said".
        found += whole_words(text, part) or _occurrences(text, part)
    return merged(found)


def without_protected(text: str, verbatim: Iterable[str] = ()) -> str:
    """The text with a space in place of each protected span."""
    for start, end in reversed(protected(text, verbatim)):
        text = f"{text[:start]} {text[end:]}"
    return text


def whole_words(text: str, part: str, flags: int = 0) -> list[Span]:
    """Where `part` stands in `text`, other than inside a longer word."""
    return [
        span
        for span in _occurrences(text, part, flags)
        if not any(_INSIDE_WORD.match(text, edge) for edge in span)
    ]


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def _occurrences(text: str, part: str, flags: int = 0) -> list[Span]:
    return [match.span() for match in regex.finditer(regex.escape(part), text, flags)]
