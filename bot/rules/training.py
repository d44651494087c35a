"""The loop that turns stored phrases into rules: induction, breeding and selection."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.records import Phrase
from bot.rules import genetics, induction, templates
from bot.rules.induction import Couple, Example
from bot.rules.patterns import Rule
from bot.rules.selection import Evidence

VOICES = 16  # the latest examples under one outline that have a say
MAX_COUPLES_OF_PICK = 6


class Method(NamedTuple):
    """The steps that can be left out; benchmarks/rules.py measures each."""

    genetic: bool = True
    selection: bool = True


def from_corpus(phrases: Sequence[Phrase], method: Method) -> Iterator[Rule]:
    """Takes phrases newest first, and leaves out the rules that would have no say."""
    heard: Counter[object] = Counter()
    by_id = {phrase.id: phrase for phrase in phrases}
    for rule in _all_rules(by_id, method):
        voice = rule.outline, rule.is_word, _voice(by_id[rule.phrase])
        heard[voice] += 1
        if heard[voice] <= VOICES:
            yield rule


def _all_rules(phrases: Mapping[int, Phrase], method: Method) -> Iterator[Rule]:
    found = []
    for phrase in phrases.values():
        own = templates.of_phrase(phrase)
        found += own
        yield from own
    real = induction.examples(found)
    couples = induction.neighbours(real)
    couples = [(a, b) for a, b in couples if same_voice(phrases[a.phrase], phrases[b.phrase])]
    yield from induced(couples, real, method)


def from_pick(pick: Phrase, nearest: Sequence[Phrase], method: Method) -> list[Rule]:
    found = templates.of_phrase(pick)
    if not (own := induction.examples(found)):
        return found
    nearest = [other for other in nearest if len(other.source) <= templates.MAX_CHARACTERS]
    others = induction.examples(rule for other in nearest for rule in templates.of_phrase(other))
    couples = [(a, b) for b in others for a in own if induction.alike(a, b)]
    return found + induced(couples[:MAX_COUPLES_OF_PICK], own + others, method)


def same_voice(a: Phrase, b: Phrase) -> bool:
    """Whether two phrases may teach a rule together. Imports go with anyone's."""
    return len({_voice(a), _voice(b)} - {None}) < 2


def _voice(phrase: Phrase) -> tuple[int, str] | None:
    return None if phrase.origin == "import" else (phrase.user, phrase.formality)


def induced(couples: Sequence[Couple], real: Sequence[Example], method: Method) -> list[Rule]:
    found = [rule for couple in couples for rule in induction.differences(*couple)]
    if not (found or (couples and method.genetic)):
        return []
    evidence = Evidence(real)
    bred = dict.fromkeys(found, False)
    for couple in couples if method.genetic else ():
        bred |= {rule: bred.get(rule, True) for rule in genetics.rules(*couple, evidence)}
    return [rule for rule in bred if not method.selection or evidence.supports(rule, bred[rule])]
