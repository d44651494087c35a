"""Whether a translation says something again and again that its source says once."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.text.scripts import MARKS, UNSPACED

_LOOP = 5  # words
_TOKEN = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]+|[{MARKS}])+")


def loops(source: str, text: str) -> bool:
    tokens = _TOKEN.findall(text.lower())
    pairs = list(pairwise(tokens))
    if len(pairs) - len(set(pairs)) < min(3, len(tokens) / 4):
        return False
    # A word of a script without spaces is about two tokens.
    least = _LOOP * (2 if len(tokens) > 2 * (text.count(" ") + 1) else 1)
    # A whole clause said twice is a loop; a word or two must come more often.
    # A long repeat may be noticed a few tokens late.
    lengths = [
        again
        for period, again in _repeats(tokens)
        if again >= max(least, min(period, 0.8 * period + 4))
        or (again >= 3 * period and again > 2)
        or (again == period == len(tokens) / 2 and period > 1)
    ]
    if not lengths:
        return False
    echoed = _repeats(_TOKEN.findall(source.lower()))
    return 3 * max((again for period, again in echoed if again >= period), default=0) < max(lengths)


def _repeats(tokens: list[str]) -> Iterator[tuple[int, int]]:
    """For each stretch that says again what came before: how far back, and how many tokens."""
    seen: dict[tuple[str, ...], int] = {}
    period = again = 0
    for index, token in enumerate(tokens):
        pair = tuple(tokens[index : index + 2])
        if period and token == tokens[index - period]:
            again += 1
        else:
            if period:
                yield period, again
            doubled = index > 0 and token == tokens[index - 1]
            period, again = 1 if doubled else index - seen.get(pair, index), 1
        seen[pair] = index
    if period:
        yield period, again
