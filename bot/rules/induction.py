"""Induces rules from what two examples have in common and where they differ.

“I like tea” and “I like milk” give the sentence rule “I like …”, and word rules for “tea” and
“milk”. The method is that of Echizen-ya, Araki and others (COLING 1996).
"""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from bot.rules.examples import TranslationExample
from bot.rules.patterns import MAX_GAP_TOKENS, Rule
from bot.rules.tokenising import Tokens
from bot.rules.variables import GAP, has_variable

MAX_TARGET_GAP_TOKENS = 2 * MAX_GAP_TOKENS + 1  # a target's tokens include its spaces


class _Comparison(NamedTuple):
    """Two sentences of one language, split into what they share and what they don't."""

    common: Tokens  # their beginning and end, with GAP between
    first: Tokens  # what the first sentence has in the gap
    second: Tokens


def induce(first: TranslationExample, second: TranslationExample) -> Iterator[Rule]:
    """Yields a sentence rule and its word rules, if the examples differ in one short place."""
    source = _compare(first.source, second.source)
    target = _compare(first.target, second.target)
    if not _is_usable(source, target):
        return
    yield Rule(source.common, "".join(target.common), source.common, first.phrase, second.phrase)
    for words, translation, phrase, partner in (
        (source.first, target.first, first.phrase, second.phrase),
        (source.second, target.second, second.phrase, first.phrase),
    ):
        text = "".join(translation)
        # At the start of a sentence, a capital doesn't show how the word is written elsewhere.
        if not (target.common[0] == GAP and text[0].isupper()):
            yield Rule(words, text, words, phrase, partner, is_word_rule=True)


def _compare(first: Tokens, second: Tokens) -> _Comparison:
    prefix = Prefix.similarity(first, second)
    suffix = Postfix.similarity(first[prefix:], second[prefix:])
    first_end, second_end = len(first) - suffix, len(second) - suffix
    common = (*first[:prefix], GAP, *first[first_end:])
    return _Comparison(common, first[prefix:first_end], second[prefix:second_end])


def _is_usable(source: _Comparison, target: _Comparison) -> bool:
    """Whether the differing parts are a few plain words, and enough remains in common."""
    common_tokens = len(source.common) - 1
    max_source_tokens = min(MAX_GAP_TOKENS, common_tokens)
    return (
        _can_fill_gap(source.first, max_source_tokens)
        and _can_fill_gap(source.second, max_source_tokens)
        and _can_fill_gap(target.first, MAX_TARGET_GAP_TOKENS)
        and _can_fill_gap(target.second, MAX_TARGET_GAP_TOKENS)
        and set(source.first).isdisjoint(source.second)
        and _has_word(target.common)
    )


def _can_fill_gap(tokens: Tokens, max_tokens: int) -> bool:
    """Whether the tokens are few enough, and only words with spaces or hyphens between them."""
    text = "".join(tokens)
    return (
        len(tokens) <= max_tokens
        and text == text.strip()
        and not has_variable(text)
        and all(token[0].isalpha() or token in (" ", "-") for token in tokens)
        and _has_word(tokens)
    )


def _has_word(tokens: Tokens) -> bool:
    return any(token[0].isalpha() for token in tokens)
