"""Finds rows that repeat words which the message says once, as a stuck neural model does."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.notes import Note
from bot.text.scripts import COMBINING_MARKS, UNSPACED

_MIN_ROW_SIZE = 0.9  # relative to the message; a loop makes a row longer
_MIN_REPEATED_BIGRAMS = 3
_MIN_CLAUSE_WORDS = 5
_TOKENS_PER_UNSPACED_WORD = 2
_MIN_REPETITIONS = 3  # of anything shorter than a clause, after its first occurrence
_MAX_GROWTH = 3  # how many times as long as the message's own repeat a row's may be

# A word, or one character of a script without spaces.
_TOKEN = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]+|[{COMBINING_MARKS}])++")


class _Repeat(NamedTuple):
    """A run of `length` tokens, each the same as the token `period` places before it."""

    period: int
    length: int


def check(row: ParsedRow) -> list[Note]:
    """Reports a row with a loop."""
    return [Note("It repeats itself.")] if has_loop(row) else []


@once_per_text
def has_loop(row: ParsedRow) -> bool:
    """Whether the row repeats itself far more than the message does."""
    if row.size <= _MIN_ROW_SIZE * row.message.size:
        return False
    longest = _longest_loop(row.prose)
    return longest > 0 and longest > _MAX_GROWTH * _longest_repeat(row.message)


def _longest_loop(text: str) -> int:
    """Returns the length in tokens of the text's longest loop, or 0 if it has none."""
    tokens = _TOKEN.findall(text.lower())
    # Most texts repeat too few bigrams to hold a loop, and counting them is cheap.
    bigrams = list(pairwise(tokens))
    if len(bigrams) - len(set(bigrams)) < min(_MIN_REPEATED_BIGRAMS, len(tokens) / 4):
        return 0
    clause_tokens = _MIN_CLAUSE_WORDS
    spaced_words = text.count(" ") + 1
    if len(tokens) > _TOKENS_PER_UNSPACED_WORD * spaced_words:
        clause_tokens *= _TOKENS_PER_UNSPACED_WORD
    loops = [repeat for repeat in _repeats(tokens) if _is_loop(repeat, clause_tokens, len(tokens))]
    return max((loop.length for loop in loops), default=0)


def _is_loop(repeat: _Repeat, clause_tokens: int, text_tokens: int) -> bool:
    period, length = repeat
    # `_repeats` may notice a long repeat a few tokens late.
    nearly_one_period = min(period, 0.8 * period + 4)
    is_clause_twice = length >= max(clause_tokens, nearly_one_period)
    is_words_many_times = length >= _MIN_REPETITIONS * period
    is_text_twice = period > 1 and length == period and 2 * period == text_tokens
    return is_clause_twice or is_words_many_times or is_text_twice


@once_per_text
def _longest_repeat(message: ParsedMessage) -> int:
    """Returns the most tokens that the message repeats straight after saying them."""
    repeats = _repeats(_TOKEN.findall(message.prose.lower()))
    return max((length for period, length in repeats if length >= period), default=0)


def _repeats(tokens: list[str]) -> Iterator[_Repeat]:
    """Yields the repeats, in one pass. Each begins with a doubled token or a bigram seen before."""
    last_seen: dict[tuple[str, ...], int] = {}
    period = 0  # 0 outside a repeat
    length = 0
    for index, token in enumerate(tokens):
        bigram = tuple(tokens[index : index + 2])
        if period and token == tokens[index - period]:
            length += 1
        else:
            if period:
                yield _Repeat(period, length)
            is_doubled = index > 0 and token == tokens[index - 1]
            period = 1 if is_doubled else index - last_seen.get(bigram, index)
            length = 1
        last_seen[bigram] = index
    if period:
        yield _Repeat(period, length)
