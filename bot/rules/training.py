"""Turns phrases into rules: templates, then induction, the genetic operators and selection."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.records import Formality, Phrase
from bot.rules import alignment, examples, genetics, induction, templates
from bot.rules.examples import SimilarExamples, TranslationExample
from bot.rules.fitness import MAX_RECORDS_PER_PATTERN
from bot.rules.patterns import Rule
from bot.rules.selection import Selector

MAX_COMPARISONS_PER_PICK = 6


class Method(NamedTuple):
    """Which of the optional steps are taken. benchmarks/rules.py measures what each adds."""

    genetic_operators: bool = True
    selection: bool = True


def from_corpus(phrases: Sequence[Phrase], method: Method) -> Iterator[Rule]:
    """Yields the rules of many phrases, which must be given newest first.

    For each index pattern it yields only as many as a lookup would read.
    """
    by_id = {phrase.id: phrase for phrase in phrases}
    counts: Counter[object] = Counter()
    for rule in _all_rules(by_id, method):
        group = (rule.index_pattern, rule.is_word_rule, _style(by_id[rule.phrase]))
        counts[group] += 1
        if counts[group] <= MAX_RECORDS_PER_PATTERN:
            yield rule


def from_pick(pick: Phrase, near_matches: Sequence[Phrase], method: Method) -> list[Rule]:
    """Returns a pick's templates, and the rules induced from it and its near matches."""
    own_templates = templates.from_phrase(pick)
    own_examples = examples.from_templates(own_templates)
    if not own_examples:
        return own_templates
    other_templates: list[Rule] = []
    for other in near_matches:
        is_short = len(other.source) <= templates.MAX_CHUNK_CHARACTERS
        if other.id != pick.id and is_short and _can_combine(pick, other):
            other_templates += templates.from_phrase(other)
    other_examples = examples.from_templates(other_templates)
    similar = [
        (own, other)
        for other in other_examples
        for own in own_examples
        if examples.are_similar(own, other)
    ]
    real = own_examples + other_examples
    return own_templates + from_examples(similar[:MAX_COMPARISONS_PER_PICK], real, method)


def from_examples(
    similar: Sequence[SimilarExamples], real: Sequence[TranslationExample], method: Method
) -> list[Rule]:
    """Returns the rules induced from the similar examples and from their offspring.

    `real` holds those examples and any others, and is what selection judges the rules by.
    """
    if not similar:
        return []
    aligned = {each.example: each for each in alignment.align(real)}
    induced = dict.fromkeys(rule for both in similar for rule in induction.induce(*both))
    rules = list(induced)
    if method.genetic_operators:
        for first, second in similar:
            rules += genetics.offspring_rules(aligned[first], aligned[second])
    rules = list(dict.fromkeys(rules))
    if not (rules and method.selection):
        return rules
    selector = Selector(list(aligned.values()))
    return [rule for rule in rules if selector.accepts(rule, from_offspring=rule not in induced)]


def _all_rules(phrases: Mapping[int, Phrase], method: Method) -> Iterator[Rule]:
    all_templates = []
    for phrase in phrases.values():
        for template in templates.from_phrase(phrase):
            all_templates.append(template)
            yield template
    real = examples.from_templates(all_templates)
    similar = [
        (first, second)
        for first, second in examples.find_similar(real)
        if _can_combine(phrases[first.phrase], phrases[second.phrase])
    ]
    yield from from_examples(similar, real, method)


def _can_combine(first: Phrase, second: Phrase) -> bool:
    """Whether a rule may be learned from both phrases. An imported one combines with any."""
    first_style, second_style = _style(first), _style(second)
    return first_style is None or second_style is None or first_style == second_style


def _style(phrase: Phrase) -> tuple[int, Formality] | None:
    """Returns the user and formality of a pick, and None for an imported phrase."""
    return None if phrase.origin == "import" else (phrase.user, phrase.formality)
