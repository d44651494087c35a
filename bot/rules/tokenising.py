"""Splits a text into the tokens that rules compare, and finds the values and names among them."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from bot.rules.variables import VALUE
from bot.text import spans, words
from bot.text.spans import Span

Tokens = tuple[str, ...]

_NUMBER_OR_CODE = regex.compile(
    r"[A-Za-z]*+(?:-(?=[A-Z\d]))?\d[A-Za-z\d]*(?:[-.,:/]\d[A-Za-z\d]*)*"
)
_DIGIT = regex.compile(r"\d")
# People type these or leave them out without meaning anything else. A question mark does count.
_IGNORED_PUNCTUATION = frozenset(".,!…;¡¿。，、！")


class TokenisedText(NamedTuple):
    """A text's tokens in three forms, which all have the same length."""

    written: Tokens
    normalised: Tokens  # in lower case, but for acronyms and values
    masked: Tokens  # normalised, and with VALUE in place of each value

    def has_name_at(self, position: int) -> bool:
        return self.masked[position] != VALUE and looks_like_name(self.written[position])

    def name_spans(self, *, start: int) -> list[Span]:
        """Returns the token ranges of the runs of capitalised words, from token `start` on."""
        runs: list[Span] = []
        previous_end = None
        for position in range(start, len(self.written)):
            if self.has_name_at(position):
                run_start = position
                if previous_end == position:
                    run_start, _ = runs.pop()
                previous_end = position + 1
                runs.append((run_start, previous_end))
        return runs


def tokenise(text: str) -> TokenisedText:
    """Returns the text's tokens. A value is one token, whatever it contains."""
    written: list[str] = []
    normalised: list[str] = []
    masked: list[str] = []

    def add_words(part: str) -> None:
        tokens = _word_tokens(part)
        lowered = [_normalised(token) for token in tokens]
        written.extend(tokens)
        normalised.extend(lowered)
        masked.extend(lowered)

    position = 0
    for start, end in value_spans(text):
        add_words(text[position:start])
        written.append(text[start:end])
        normalised.append(text[start:end])
        masked.append(VALUE)
        position = end
    add_words(text[position:])
    return TokenisedText(tuple(written), tuple(normalised), tuple(masked))


def value_spans(text: str, verbatim: Iterable[str] = ()) -> list[Span]:
    """Returns the character ranges of the numbers, codes and protected spans, in order."""
    protected = spans.protected(text, verbatim)
    if not _DIGIT.search(text):
        return protected
    numbers: list[Span] = []
    position = 0
    for start, end in [*protected, (len(text), len(text))]:
        numbers += [number.span() for number in _NUMBER_OR_CODE.finditer(text, position, start)]
        position = end
    return sorted(protected + numbers)


def looks_like_name(word: str) -> bool:
    """Whether a word is capitalised as a name is. “O'Neil” is, but “I” and “I'll” are not."""
    if len(word) < 2 or not word[0].isupper():
        return False
    return word[1] not in "'’" or word[2:3].isupper()


def _word_tokens(text: str) -> list[str]:
    """Returns the words and the punctuation that counts. A name like “Anne-Marie” is one token."""
    tokens = [token for token in words.tokens(text) if token not in _IGNORED_PUNCTUATION]
    if "-" not in text:
        return tokens
    for position in reversed(range(1, len(tokens) - 1)):
        if tokens[position] != "-":
            continue
        left, right = tokens[position - 1], tokens[position + 1]
        joined = f"{left}-{right}"
        if looks_like_name(left) and looks_like_name(right) and joined in text:
            tokens[position - 1 : position + 2] = [joined]
    return tokens


def _normalised(token: str) -> str:
    if len(token) > 1 and token.isupper():
        return token  # “US” is not “us”
    return token.lower().replace("’", "'")
