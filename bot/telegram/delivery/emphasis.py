"""Finds where a style that the sender gave to some words belongs in a translation.

Engines don't say which words translate which. So a style carries over only where it covers a whole
line or sentence, or where its words are unchanged, as numbers and names are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from bot.text.words import sentences

# A number, a word in a script with capitals, a run of any other script, or a symbol.
_TOKEN = regex.compile(
    r"\d+(?:[.,]\d+|[\u00a0\u202f]\d{3})*|\p{Cased}[\p{Cased}\p{M}]*|[\p{L}\p{M}--\p{Cased}]+|[\p{S}%]",
    regex.VERSION1,
)
_NUMBER_SEPARATOR = regex.compile(r"[.,\u00a0\u202f]")
_LINE = regex.compile(r"\S.*")

Token = regex.Match[str]


class Placement(NamedTuple):
    """Where a style goes in a translation."""

    positions: set[int]  # of the translation's characters that get the style
    not_found: list[str]  # the message's styled phrases that were not found in full


class _Passage(NamedTuple):
    """A line or a sentence, or a whole text, as its tokens and its place in the text."""

    tokens: list[Token]
    positions: range


def place(source: str, styled: set[int], translation: str) -> Placement:
    """Returns where a style goes, given the positions of the source's characters that have it."""
    placement = Placement(set(), [])
    for original, translated in _matching_passages(source, translation):
        letters = [position for position in original.positions if source[position].isalnum()]
        if letters and styled.issuperset(letters):
            placement.positions.update(translated.positions)
        elif not styled.isdisjoint(original.positions):
            _place_words(original.tokens, styled, translated.tokens, placement)
    return placement


def _matching_passages(source: str, translation: str) -> Iterator[tuple[_Passage, _Passage]]:
    """Yields the shortest passages that are known to translate each other."""
    source_lines = [range(*line.span()) for line in _LINE.finditer(source)]
    translated_lines = [range(*line.span()) for line in _LINE.finditer(translation)]
    if len(source_lines) != len(translated_lines):
        source_lines = [range(len(source))]
        translated_lines = [range(len(translation))]
    for source_line, translated_line in zip(source_lines, translated_lines, strict=True):
        originals = _sentences(source, source_line)
        translated = _sentences(translation, translated_line)
        # An engine may join or reorder sentences, and a price must not get another's style.
        if list(map(_sorted_numbers, originals)) == list(map(_sorted_numbers, translated)):
            yield from zip(originals, translated, strict=True)
        else:
            yield _passage(source, source_line), _passage(translation, translated_line)


def _sentences(text: str, line: range) -> list[_Passage]:
    passages = []
    start = line.start
    for sentence in sentences(text[line.start : line.stop]):
        passages.append(_passage(text, range(start, start + len(sentence.rstrip()))))
        start += len(sentence)
    return passages


def _passage(text: str, positions: range) -> _Passage:
    return _Passage(list(_TOKEN.finditer(text, positions.start, positions.stop)), positions)


def _numbers(tokens: Sequence[Token]) -> list[str]:
    return [_spelling(token) for token in tokens if token[0][0].isdecimal()]


def _sorted_numbers(passage: _Passage) -> list[str]:
    return sorted(_numbers(passage.tokens))


def _place_words(
    original: Sequence[Token], styled: set[int], translated: Sequence[Token], placement: Placement
) -> None:
    """Adds the styled tokens that the translation has unchanged to the placement."""
    counterparts = _counterparts(original, styled, translated)
    found: set[Token] = set()
    for is_styled, run in groupby(original, lambda token: _touches(token, styled)):
        if not is_styled:
            continue
        phrase = list(run)
        kept = [
            token
            for token in phrase
            if token in counterparts and styled.issuperset(range(*token.span()))
        ]
        if len(kept) < len(phrase):
            placement.not_found.append(phrase[0].string[phrase[0].start() : phrase[-1].end()])
            # In a phrase that was translated, a word such as "in" is there by coincidence.
            kept = [token for token in kept if not token[0].islower()]
        found.update(counterparts[token] for token in kept)

    for token in found:
        placement.positions.update(range(*token.span()))
    for left, right in pairwise(translated):
        if left in found and right in found:
            placement.positions.update(range(left.end(), right.start()))


def _touches(token: Token, styled: set[int]) -> bool:
    return not styled.isdisjoint(range(*token.span()))


def _counterparts(
    original: Sequence[Token], styled: set[int], translated: Sequence[Token]
) -> dict[Token, Token]:
    """Pairs tokens of the same spelling in their order, if both sides have equally many.

    A number that occurs with and without the style is paired only if other numbers show that the
    translation has kept the order.
    """
    numbers = _numbers(original)
    keeps_order = len(set(numbers)) > 1 and numbers == _numbers(translated)
    translated_by_spelling = _by_spelling(translated)
    counterparts: dict[Token, Token] = {}
    for spelling, tokens in _by_spelling(original).items():
        styles = {_touches(token, styled) for token in tokens}
        if len(styles) > 1 and spelling in numbers and not keeps_order:
            continue
        if len(tokens) == len(translated_by_spelling[spelling]):
            counterparts.update(zip(tokens, translated_by_spelling[spelling], strict=True))
    return counterparts


def _by_spelling(tokens: Sequence[Token]) -> defaultdict[str, list[Token]]:
    grouped = defaultdict(list)
    for token in tokens:
        grouped[_spelling(token)].append(token)
    return grouped


def _spelling(token: Token) -> str:
    """Returns the token without the differences of case and of number format between languages."""
    return _NUMBER_SEPARATOR.sub(".", token[0].casefold())
