"""The genetic operators, crossover and mutation, which make new examples from two real ones.

The offspring only ever become rules. They never enter the corpus.
"""

from collections.abc import Iterator
from random import Random

from bot.rules import induction
from bot.rules.alignment import AlignedExample, Position
from bot.rules.examples import TranslationExample
from bot.rules.patterns import Rule
from bot.rules.variables import has_variable


def offspring_rules(first: AlignedExample, second: AlignedExample) -> Iterator[Rule]:
    """Yields each child as a sentence rule, and the rules induced from it and each parent."""
    parents = (first.example, second.example)
    sources = (first.example.source, second.example.source)
    if any(has_variable("".join(source)) for source in sources):
        return
    phrase, partner = first.example.phrase, second.example.phrase
    random = Random(str(sources))  # so that the same parents always have the same children
    children = [*_crossover(first, second, random), *_mutation(first, second, random)]
    for child in dict.fromkeys(children):
        if child.source in sources:
            continue
        yield Rule(child.source, "".join(child.target), child.source, phrase, partner)
        for parent in parents:
            for rule in induction.induce(child, parent):
                yield rule._replace(phrase=phrase, partner=partner)


def _crossover(
    first: AlignedExample, second: AlignedExample, random: Random
) -> list[TranslationExample]:
    """Returns two children by one-point crossover, at a word shared in both languages."""
    in_first, in_second = first.positions(), second.positions()
    # A target's first word has a capital that would not suit another place.
    shared = [
        link
        for link in in_first
        if link in in_second and in_first[link].target > 0 and in_second[link].target > 0
    ]
    if not shared:
        return []
    link = random.choice(shared)
    return [
        _splice(first.example, in_first[link], second.example, in_second[link]),
        _splice(second.example, in_second[link], first.example, in_first[link]),
    ]


def _splice(
    head: TranslationExample, head_end: Position, tail: TranslationExample, tail_start: Position
) -> TranslationExample:
    """Returns the beginning of one example joined to the end of another."""
    source = head.source[: head_end.source] + tail.source[tail_start.source :]
    target = head.target[: head_end.target] + tail.target[tail_start.target :]
    return TranslationExample(source, target, head.phrase)


def _mutation(
    first: AlignedExample, second: AlignedExample, random: Random
) -> list[TranslationExample]:
    """Returns the first parent with one word replaced by the second's in the same position."""
    parent, donor = first.example, second.example
    in_donor = {position.source: position for position in second.positions().values()}
    choices = []
    for old in first.positions().values():
        new = in_donor.get(old.source)
        # A target's first word has a capital, so it can only replace another first word.
        if new is None or (old.target == 0) != (new.target == 0):
            continue
        old_word, new_word = parent.source[old.source], donor.source[new.source]
        if old_word not in donor.source and new_word not in parent.source:
            choices.append((old, new))
    if not choices:
        return []
    old, new = random.choice(choices)
    source, target = list(parent.source), list(parent.target)
    source[old.source] = donor.source[new.source]
    target[old.target] = donor.target[new.target]
    return [TranslationExample(tuple(source), tuple(target), parent.phrase)]
