"""Finds the rules that fit each piece of a message, and weighs them by fitness and recency."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.records import Origin
from bot.rules import patterns
from bot.rules.patterns import NAME, STRETCH, VALUE, Match, Sentence, Tokens
from bot.rules.templates import MAX_CHARACTERS
from bot.text import chunks

RECENCY = 0.9  # what a wording counts for, against the one that came after it
FORM_RECENCY = 0.4  # a picked sentence with variables is a form letter: the latest one holds
FAILURES = 2
MAX_WORDINGS = 6


class Mark(NamedTuple):
    """Says which rule it is, without its text."""

    key: int
    digest: int


class Voice(NamedTuple):
    """An example behind a rule or, without a source, one right or wrong use of it."""

    mark: Mark
    source: Tokens
    target: str
    right: bool
    origin: Origin


class Option(NamedTuple):
    text: str
    weight: float
    match: Match
    rules: tuple[Voice, ...]


Filed = Mapping[Tokens, Sequence[Voice]]  # by outline, newest first
Lookup = Callable[[Iterable[Tokens], bool], Filed]  # True asks for word rules
Options = Mapping[str, Sequence[Option]]


def find(text: str, lookup: Lookup) -> Options:
    """The ways in which the rules translate each piece of the text."""
    read = {part: patterns.read(part) for part in chunks.every(text) if len(part) <= MAX_CHARACTERS}
    outlines = {part: dict.fromkeys(patterns.outlines(read[part])) for part in read}
    filed = lookup((outline for part in read for outline in outlines[part]), False)
    found = {
        part: _options(
            part, read[part], {o: filed[o] for o in outlines[part] if o in filed}, lookup
        )
        for part in (read if filed else ())
    }
    return {part: ways for part, ways in found.items() if ways}


def _options(text: str, sentence: Sentence, filed: Filed, lookup: Lookup) -> list[Option]:
    found: list[Option] = []
    end = patterns.ending(text)
    for outline, voices in filed.items():
        if found and STRETCH in outline and len(found[0].rules) == 1:
            break  # A rule for the very words beats one that is put together.
        for rule, weight in _fit(voices):
            if not (match := patterns.match(rule.source, sentence)):
                continue
            if not match.stretch:
                wording = patterns.fill(rule.target, match.copies, end)
                found.append(Option(wording, weight, match, (rule,)))
                continue
            for word, share in _fit(lookup([match.stretch], True).get(match.stretch, ()))[:2]:
                wording = patterns.fill(rule.target, match.copies, end, word.target)
                found.append(Option(wording, weight * share, match, (rule, word)))
    return sorted(found, key=lambda option: -option.weight)[:MAX_WORDINGS]


def _fit(voices: Sequence[Voice]) -> list[tuple[Voice, float]]:
    """Rules with their weights, heaviest first. Fitness is the share of right uses."""
    weights: dict[Mark, float] = defaultdict(float)
    uses = Counter((voice.mark, voice.right) for voice in voices)
    for age, voice in enumerate(voice for voice in voices if voice.source):
        is_form = voice.origin != "import" and (VALUE in voice.source or NAME in voice.source)
        weights[voice.mark] += (FORM_RECENCY if is_form else RECENCY) ** age
    fit = []
    edits_last = sorted(voices, key=lambda voice: voice.origin == "edit")
    for mark, rule in {voice.mark: voice for voice in edits_last if voice.source}.items():
        right, wrong = uses[mark, True], uses[mark, False]
        if wrong < max(FAILURES, right):
            fit.append((rule, weights[mark] * right / (right + wrong)))
    return sorted(fit, key=lambda weighed: -weighed[1])[:MAX_WORDINGS]
