"""Finds the rules that match each chunk of a message, and applies them to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

from bot.rules import fitness, patterns, variables
from bot.rules.fitness import RuleRecord
from bot.rules.patterns import Bindings
from bot.rules.templates import MAX_CHUNK_CHARACTERS
from bot.rules.tokenising import TokenisedText, Tokens, tokenise
from bot.rules.variables import GAP
from bot.text import chunks

MAX_RULES_PER_PATTERN = 6
MAX_WORD_RULES_PER_GAP = 2
MAX_APPLICATIONS_PER_CHUNK = 6


class RuleIndex(Protocol):
    """Where the rules' records are looked up. It gives each list of records newest first."""

    def sentence_rules(self, index_patterns: Iterable[Tokens]) -> Mapping[Tokens, list[RuleRecord]]:
        """Returns the records under each of the patterns that has any."""

    def word_rules(self, source: Tokens) -> list[RuleRecord]:
        """Returns the records of the word rules that translate these words."""


class Application(NamedTuple):
    """The translation of one chunk by one sentence rule."""

    text: str
    weight: float
    bindings: Bindings
    rule: RuleRecord
    word_rule: RuleRecord | None = None  # the one that filled the gap


# For each chunk that some rule matches, the applications from the heaviest down.
Applications = Mapping[str, Sequence[Application]]


def find_applications(texts: Iterable[str], index: RuleIndex) -> Applications:
    """Returns the ways in which the rules translate the texts and each of their chunks."""
    tokenised = {
        chunk: tokenise(chunk)
        for text in map(str.strip, texts)
        for chunk in (text, *chunks.opening_and_rest(text))
        if len(chunk) <= MAX_CHUNK_CHARACTERS
    }
    patterns_by_chunk = {
        chunk: list(dict.fromkeys(patterns.index_patterns(text)))
        for chunk, text in tokenised.items()
    }
    records = index.sentence_rules(chain.from_iterable(patterns_by_chunk.values()))

    applications = {}
    for chunk, index_patterns in patterns_by_chunk.items():
        found: list[Application] = []
        for pattern in index_patterns:
            if pattern not in records:
                continue
            if GAP in pattern and any(each.word_rule is None for each in found):
                break  # a rule for the very words beats a translation that is put together
            found += _apply(records[pattern], chunk, tokenised[chunk], index)
        if found:
            found.sort(key=lambda application: application.weight, reverse=True)
            applications[chunk] = found[:MAX_APPLICATIONS_PER_CHUNK]
    return applications


def _apply(
    records: Sequence[RuleRecord], chunk: str, text: TokenisedText, index: RuleIndex
) -> Iterator[Application]:
    """Yields the chunk's translations by the best rules under one index pattern."""
    punctuation = variables.final_punctuation(chunk)
    for rule, weight in fitness.weigh(records)[:MAX_RULES_PER_PATTERN]:
        bindings = patterns.match(rule.source, text)
        if bindings is None:
            continue
        if not bindings.gap:
            wording = variables.fill(rule.target, bindings.copies, punctuation)
            yield Application(wording, weight, bindings, rule)
            continue
        word_rules = fitness.weigh(index.word_rules(bindings.gap))
        for word_rule, word_weight in word_rules[:MAX_WORD_RULES_PER_GAP]:
            wording = variables.fill(rule.target, bindings.copies, punctuation, word_rule.target)
            yield Application(wording, weight * word_weight, bindings, rule, word_rule)
