"""What a rule is, the pattern that it is indexed under, and how its source matches a text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.rules.tokenising import TokenisedText, Tokens
from bot.rules.variables import GAP, NAME, VALUE
from bot.text.spans import Span

MAX_GAP_TOKENS = 3
MAX_TOKENS_WITH_GAP = 12  # in a sentence that a rule with a gap is learned from or applied to


class Rule(NamedTuple):
    """A source pattern and its translation.

    A sentence rule translates a whole chunk. A word rule only fills the gap of a sentence rule.
    """

    source: Tokens
    target: str
    index_pattern: Tokens  # see `index_patterns`
    phrase: int  # the id of the phrase that it was learned from, and is deleted with
    partner: int | None = None  # likewise, if it was learned from two phrases
    is_word_rule: bool = False


class Bindings(NamedTuple):
    """What the variables of a rule's source stand for in one text."""

    copies: Tokens = ()  # the values and names, in the text's order
    names: Tokens = ()  # the names alone
    gap: Tokens = ()


def index_patterns(text: TokenisedText) -> Iterator[Tokens]:
    """Yields each pattern under which a rule for this text may be indexed, the most specific first.

    Looking up these few costs the same however many rules there are.
    """
    yield text.normalised
    yield text.masked
    yield with_name_variables(text, text.name_spans(start=1))
    yield with_name_variables(text, text.name_spans(start=0))
    tokens = text.masked
    if len(tokens) <= MAX_TOKENS_WITH_GAP:
        longest_gap = min(MAX_GAP_TOKENS, len(tokens) // 2)
        for length in range(1, longest_gap + 1):
            for start in range(len(tokens) - length + 1):
                yield (*tokens[:start], GAP, *tokens[start + length :])


def with_name_variables(text: TokenisedText, names: Sequence[Span]) -> Tokens:
    """Returns the text's masked tokens, with NAME in place of each of the given token ranges."""
    tokens = list(text.masked)
    for start, end in reversed(names):
        tokens[start:end] = [NAME]
    return tuple(tokens)


def match(source: Tokens, text: TokenisedText) -> Bindings | None:
    """Returns what the variables of a rule's source stand for, or None if it doesn't match."""
    length = len(text.written)
    copies: list[str] = []
    names: list[str] = []
    gap: Tokens = ()
    start = 0
    for position, token in enumerate(source):
        if start >= length:
            return None
        end = start + 1
        if token == VALUE and text.masked[start] == VALUE:
            copies.append(text.written[start])
        elif token == NAME and text.has_name_at(start):
            _, end = text.name_spans(start=start)[0]
            name = " ".join(text.written[start:end])
            copies.append(name)
            names.append(name)
        elif token == GAP:
            tokens_after_gap = len(source) - position - 1
            end = max(end, length - tokens_after_gap)
            gap = text.normalised[start:end]
        elif token != text.normalised[start]:
            return None
        start = end
    if start < length:
        return None
    return Bindings(tuple(copies), tuple(names), gap)
