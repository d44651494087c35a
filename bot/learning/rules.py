"""The loop that turns stored phrases into rules: induction, breeding and selection."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.learning import genetics, induction, templates
from bot.learning.induction import Couple, Example
from bot.learning.patterns import Rule
from bot.learning.selection import Evidence
from bot.records import Phrase

VOICES = 16  # the latest examples under one outline that have a say
MAX_COUPLES_OF_PICK = 6


class Method(NamedTuple):
    """The steps that can be left out; benchmarks/rules.py measures each."""

    genetic: bool = True
    selection: bool = True


def from_corpus(phrases: Sequence[Phrase], method: Method) -> list[Rule]:
    """Takes phrases newest first."""
    found = [rule for phrase in phrases for rule in templates.of_phrase(phrase)]
    real = induction.examples(found)
    by_id = {phrase.id: phrase for phrase in phrases}
    couples = induction.neighbours(real)
    couples = [(a, b) for a, b in couples if same_voice(by_id[a.phrase], by_id[b.phrase])]
    found += induced(couples, real, method)
    heard: Counter[object] = Counter()
    kept = []
    for rule in found:
        heard[rule.outline, rule.is_word] += 1
        if heard[rule.outline, rule.is_word] <= VOICES:
            kept.append(rule)
    return kept


def from_pick(pick: Phrase, nearest: Sequence[Phrase], method: Method) -> list[Rule]:
    found = templates.of_phrase(pick)
    if not (own := induction.examples(found)):
        return found
    others = induction.examples(rule for other in nearest for rule in templates.of_phrase(other))
    couples = [(a, b) for b in others for a in own if induction.alike(a, b)]
    return found + induced(couples[:MAX_COUPLES_OF_PICK], own + others, method)


def same_voice(a: Phrase, b: Phrase) -> bool:
    """Whether two phrases may teach a rule together. Imports go with anyone's."""
    return "import" in (a.origin, b.origin) or (a.user, a.formality) == (b.user, b.formality)


def induced(couples: Sequence[Couple], real: Sequence[Example], method: Method) -> list[Rule]:
    found = [rule for couple in couples for rule in induction.differences(*couple)]
    if not (found or (couples and method.genetic)):
        return []
    evidence = Evidence(real)
    if method.genetic:
        found += [rule for couple in couples for rule in genetics.rules(*couple, evidence)]
    return [rule for rule in _distinct(found) if not method.selection or evidence.supports(rule)]


def _distinct(rules: Iterable[Rule]) -> Iterable[Rule]:
    return dict.fromkeys(rules)
