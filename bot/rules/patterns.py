"""Sentences with variables: how they are written down, looked up, matched and filled in.

A pattern's source is a tuple of tokens and its target is plain text. Variables are Unicode
noncharacters, which no real text holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import regex

from bot.text import spans, words
from bot.text.spans import Span

Tokens = tuple[str, ...]

# In a source, variables go by kind: a number or a link, a name, and a stretch to translate.
VALUE, NAME, STRETCH = "\ufdd0", "\ufdd1", "\ufdd2"
# In a target, values and names go by their order in the source. STRETCH is itself.
COPIES = "".join(map(chr, range(0xFDD8, 0xFDE4)))
SWAPPED_COPIES = "".join(map(chr, range(0xFDE4, 0xFDF0)))  # 1,250.50 as 1.250,50
ENDING = "\ufdd3"  # the full stop, comma or exclamation mark that the message has there
VARIABLE = regex.compile("[\ufdd0-\ufdef]")

MAX_STRETCH = 3
MAX_FRAME = 12  # tokens in a sentence that has a stretch

_NUMBER = regex.compile(r"[A-Za-z]*+(?:-(?=[A-Z\d]))?\d[A-Za-z\d]*(?:[-.,:/]\d[A-Za-z\d]*)*")
_DIGIT = regex.compile(r"\d")
_MINOR = frozenset(".,!…;¡¿。，、！")
_SEPARATORS = str.maketrans(".,", ",.")


class Sentence(NamedTuple):
    """Token by token: as written, as compared, and as compared with VALUE for each value."""

    written: Tokens
    plain: Tokens
    masked: Tokens


class Rule(NamedTuple):
    """A sentence rule, or a word rule, which only fills the stretch of one."""

    source: Tokens
    target: str
    outline: Tokens  # what it is filed under; see `outlines`
    phrase: int  # the stored phrases that it comes from, and goes with
    partner: int | None = None
    is_word: bool = False


class Match(NamedTuple):
    copies: Tokens = ()
    names: Tokens = ()  # those of the copies that only look like names
    stretch: Tokens = ()


def values(text: str, verbatim: Iterable[str] = ()) -> list[Span]:
    """Where the numbers, codes and protected spans are."""
    found = spans.protected(text, verbatim)
    if not _DIGIT.search(text):
        return found
    edges = [0, *chain.from_iterable(found), len(text)]
    between = zip(edges[::2], edges[1::2], strict=True)
    return sorted(found + [n.span() for gap in between for n in _NUMBER.finditer(text, *gap)])


def read(text: str) -> Sentence:
    written: list[str] = []
    plain: list[str] = []
    masked: list[str] = []
    done = 0
    for start, end in [*values(text), (len(text), len(text))]:
        tokens = _tokens(text[done:start])
        # US is not us.
        folded = [t if len(t) > 1 and t.isupper() else t.lower().replace("’", "'") for t in tokens]
        value = [text[start:end]] if start < end else []
        written += tokens + value
        plain += folded + value
        masked += folded + [VALUE] * len(value)
        done = end
    return Sentence(tuple(written), tuple(plain), tuple(masked))


def _tokens(text: str) -> list[str]:
    """Without minor punctuation, and with Anne-Marie in one piece."""
    tokens = [token for token in words.tokens(text) if token not in _MINOR]
    for i in range(len(tokens) - 2, 0, -1) if "-" in text else ():
        parts = tokens[i - 1 : i + 2]
        if parts[1] == "-" and all(map(is_name, parts[::2])) and "".join(parts) in text:
            tokens[i - 1 : i + 2] = ["".join(parts)]
    return tokens


def names(sentence: Sentence, first: int) -> list[Span]:
    """The runs of capitalised words from token `first` on."""
    runs: list[Span] = []
    for i in range(first, len(sentence.written)):
        if sentence.masked[i] != VALUE and is_name(sentence.written[i]):
            runs.append((runs.pop()[0] if runs and runs[-1][1] == i else i, i + 1))
    return runs


def is_name(token: str) -> bool:
    """O'Neil may be one, but not I or I'll."""
    return token[0].isupper() and len(token) > 1 and (token[1] not in "'’" or token[2:3].isupper())


def outline(sentence: Sentence, runs: Sequence[Span]) -> Tokens:
    """The masked sentence with NAME for each run."""
    tokens = list(sentence.masked)
    for start, end in reversed(runs):
        tokens[start:end] = [NAME]
    return tuple(tokens)


def outlines(sentence: Sentence) -> Iterator[Tokens]:
    """Every outline that a rule for this sentence can be filed under, the closest first."""
    yield sentence.plain
    yield sentence.masked
    yield outline(sentence, names(sentence, 1))
    yield outline(sentence, names(sentence, 0))
    tokens = sentence.masked
    if len(tokens) <= MAX_FRAME:
        for length in range(1, min(MAX_STRETCH, len(tokens) // 2) + 1):
            for start in range(len(tokens) - length + 1):
                yield (*tokens[:start], STRETCH, *tokens[start + length :])


def match(source: Tokens, sentence: Sentence) -> Match | None:
    """What the variables of `source` stand for in the sentence, if it fits."""
    written, plain, masked = sentence
    found = Match()
    i = 0
    for n, token in enumerate(source):
        if i >= len(plain):
            return None
        end = i + 1
        if token == VALUE and masked[i] == VALUE:
            found = found._replace(copies=(*found.copies, written[i]))
        elif token == NAME and (runs := names(sentence, i)) and runs[0][0] == i:
            end = runs[0][1]
            name = " ".join(written[i:end])
            found = Match((*found.copies, name), (*found.names, name))
        elif token == STRETCH:
            end = max(end, len(plain) - len(source) + n + 1)
            found = found._replace(stretch=plain[i:end])
        elif token != plain[i]:
            return None
        i = end
    return found if i == len(plain) else None


def fill(target: str, copies: Tokens, end: str, stretch: str = "") -> str:
    table = dict(zip(COPIES, copies, strict=False)) | {ENDING: end}
    table |= zip(SWAPPED_COPIES, map(swap_separators, copies), strict=False)
    table[STRETCH] = capitalised(stretch) if target.startswith(STRETCH) else stretch
    return VARIABLE.sub(lambda variable: table[variable[0]], target)


def ending(text: str) -> str:
    last = text.rstrip()[-1:]
    return last if last in ".,!" else ""


def swap_separators(value: str) -> str:
    return value.translate(_SEPARATORS) if regex.fullmatch(r"[\d.,]+", value) else value


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
