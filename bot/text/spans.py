"""Finds protected spans: links, mentions, code, placeholders and emoji, which stay as they are."""

from collections.abc import Iterable

import regex

Span = tuple[int, int]  # the start and end of a part of a text

# Scripts that put no space between words, nor between a word and a link.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[^\W{_UNSPACED}]"
_URL_CHAR = rf"""[^\s<>()"“”„«»\u3000-\u303f\uff01-\uff65\p{{Extended_Pictographic}}{_UNSPACED}]"""
# The rest of a link. It may hold balanced brackets, and does not end in punctuation.
_LINK_TAIL = rf"(?:{_URL_CHAR}|\({_URL_CHAR}*+\)|(?<=[/=\#_])[{_UNSPACED}]+)+(?<![.,;:!?'’\]…])"
# A link without a scheme looks like a missing space after a full stop. So its top-level domain
# must be in lower case, and either come before a path or be a common one that is seldom a word.
_HOST = rf"(?<!{_LETTER}|[.-])(?=[\d-]*+\p{{L}})(?:{_LETTER}++(?:-++{_LETTER}++)*+\.)+"
_COMMON_TLD = (
    "(?:com|org|net|edu|gov|info|biz|app|dev|xyz|io|de|ru|uk|fr|nl|pl|cz|ch|ua|jp|cn|kr|br)"
)

EMOJI = (
    r"(?:(?=[^\P{Extended_Pictographic}©®™]|\p{Regional_Indicator}|[©®™\d\#*][\ufe0f\u20e3])\X)+"
)
# A link, an email address, a link without a scheme, a mention or a hashtag, in that order.
# Unlike other protected spans, these change their meaning when a letter touches them.
ADDRESS = regex.compile(
    rf"""
      (?i:https?://|ftp://|tg://|www\.){_LINK_TAIL}
    | (?<!{_LETTER}|[.+-])(?:{_LETTER}|[.+-])++@(?:{_LETTER}|-)++(?:\.(?:{_LETTER}|-)+)+
    | {_HOST}(?:
          (?:{_COMMON_TLD}|[a-z]{{2}})(?::\d+)?/{_LINK_TAIL}
        | {_COMMON_TLD}(?:\.[a-z]{{2}})?(?!{_LETTER})(?:\?\w+={_LINK_TAIL})?
      )
    | (?<!{_LETTER})@[A-Za-z0-9_]{_LETTER}*
    | (?<!{_LETTER}|&)\#\d*+\w+
    """,
    regex.VERBOSE,
)
# A template's variable in braces, or printf's. A percent sign after a digit belongs to the number.
_PLACEHOLDER = r"""
      \$?\{\{\{?[^{}\n]{1,80}\}\}\}?
    | (?:\$|(?<!\d)%)?\{(?:[\w$][\w.\[\]-]*+)?
      (?:![rsa])?(?::[^{}\s]*+|,\ ?(?:number|date|time)[^{}]*+)?\}
    | %(?:\(\w+\)|\d+\$)[-+\#]?\d*+(?:\.\d+)?l{0,2}[a-zA-Z@]
    | (?<![\d%])%[-+\#]?\d*+(?:\.\d+)?l{0,2}[sdifux@](?![a-z])
"""
_PROTECTED = regex.compile(
    rf"```.+?``` | `[^`\n]+` | {ADDRESS.pattern} | {_PLACEHOLDER} | {EMOJI}",
    regex.VERBOSE | regex.DOTALL,
)
# Most messages hold none of these, and this search is far cheaper than the one above.
_MAY_HAVE_PROTECTED = regex.compile(
    r"[`@#%{\u20e3\p{Extended_Pictographic}\p{Regional_Indicator}\ufe0f]"
    r"|://|(?i:www\.)|\.[a-z]{2}"
)
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}")


def protected(text: str, verbatim: Iterable[str] = ()) -> list[Span]:
    """Returns the text's protected spans, in order and without overlaps.

    Each occurrence of a string in `verbatim` is protected too.
    """
    found = []
    if _MAY_HAVE_PROTECTED.search(text):
        found = [match.span() for match in _PROTECTED.finditer(text)]
    for part in verbatim:
        if part.strip():
            # Code such as `id` must not also protect the end of "said".
            found += whole_words(text, part) or _occurrences(text, part)
    return merged(found)


def without_protected(text: str, verbatim: Iterable[str] = ()) -> str:
    """Returns the text with a space in place of each protected span."""
    return remove(text, protected(text, verbatim))


def remove(text: str, spans: Iterable[Span]) -> str:
    """Returns the text with a space in place of each span. They must be in order and apart."""
    kept = []
    position = 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    kept.append(text[position:])
    return " ".join(kept)


def whole_words(text: str, part: str, flags: int = 0) -> list[Span]:
    """Returns where `part` occurs in `text`, other than inside a longer word."""
    return [
        (start, end)
        for start, end in _occurrences(text, part, flags)
        if not _INSIDE_WORD.match(text, start) and not _INSIDE_WORD.match(text, end)
    ]


def merged(spans: Iterable[Span]) -> list[Span]:
    """Returns the spans in order, with those that overlap joined into one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result:
            previous_start, previous_end = result[-1]
            if start < previous_end:
                result[-1] = (previous_start, max(previous_end, end))
                continue
        result.append((start, end))
    return result


def _occurrences(text: str, part: str, flags: int = 0) -> list[Span]:
    return [match.span() for match in regex.finditer(regex.escape(part), text, flags)]
