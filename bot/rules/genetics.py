"""Crossover and mutation: new examples from two real ones. They only ever become rules."""

from collections.abc import Iterator
from random import Random

from bot.rules import induction
from bot.rules.induction import Example
from bot.rules.patterns import VARIABLE, Rule
from bot.rules.selection import Evidence


def rules(a: Example, b: Example, evidence: Evidence) -> Iterator[Rule]:
    """Each child as a sentence rule, and what induction finds between it and its parents."""
    if VARIABLE.search("".join(a.source + b.source)):
        return
    # Seeded by the couple, so that the same examples always teach the same.
    chance = Random(str((a.source, b.source)))
    children = [*crossover(a, b, evidence, chance), *mutation(a, b, evidence, chance)]
    for child in dict.fromkeys(children):
        if child.source not in (a.source, b.source):
            yield Rule(child.source, "".join(child.target), child.source, a.phrase, b.phrase)
            for parent in (a, b):
                for rule in induction.differences(child, parent):
                    yield rule._replace(phrase=a.phrase, partner=b.phrase)


def crossover(a: Example, b: Example, evidence: Evidence, chance: Random) -> Iterator[Example]:
    """Cuts both at a word that they share in both languages, and swaps the tails."""
    ours, theirs = evidence.places(a), evidence.places(b)
    # The first word has a capital that would not suit another place.
    if shared := [link for link in ours if link in theirs and ours[link][1] and theirs[link][1]]:
        link = chance.choice(shared)
        (i, j), (k, m) = ours[link], theirs[link]
        yield Example(a.source[:i] + b.source[k:], a.target[:j] + b.target[m:], a.phrase)
        yield Example(b.source[:k] + a.source[i:], b.target[:m] + a.target[j:], b.phrase)


def mutation(a: Example, b: Example, evidence: Evidence, chance: Random) -> Iterator[Example]:
    """Swaps a word of one for the word that the other has in its place."""
    theirs = dict(evidence.places(b).values())
    places = [
        (i, j)
        for i, j in evidence.places(a).values()
        if i in theirs and (j == 0) == (theirs[i] == 0)
        if a.source[i] not in b.source and b.source[i] not in a.source
    ]
    if places:
        i, j = chance.choice(places)
        source, target = list(a.source), list(a.target)
        source[i], target[j] = b.source[i], b.target[theirs[i]]
        yield Example(tuple(source), tuple(target), a.phrase)
