"""Weighs the rules under one index pattern by their fitness and by how recent they are.

A rule's fitness is its share of right uses. Each time that it was learned counts as a right use.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.records import Origin
from bot.rules.tokenising import Tokens
from bot.rules.variables import NAME, VALUE

MAX_RECORDS_PER_PATTERN = 16  # only the latest ones count
WRONG_USES_TO_DROP = 2

# What a record weighs against the next newer one.
DECAY = 0.9
FORM_LETTER_DECAY = 0.4  # below a half, so that the latest outweighs all earlier ones together


class RuleId(NamedTuple):
    """Identifies a stored rule without its text."""

    key: int  # the hash of its index pattern
    digest: int  # the hash of its source and target


class RuleRecord(NamedTuple):
    """One time that a rule was learned from a phrase, or that a pick showed it right or wrong."""

    rule_id: RuleId
    source: Tokens  # empty for a use
    target: str  # empty for a use
    is_right: bool
    origin: Origin  # of the phrase
    phrase: int = 0
    user: int | None = None  # None if the phrase was imported

    @property
    def is_use(self) -> bool:
        return not self.source


class WeightedRule(NamedTuple):
    """A rule, as one of the records of learning it, and its weight among its competitors."""

    rule: RuleRecord
    weight: float


def weigh(records: Sequence[RuleRecord]) -> list[WeightedRule]:
    """Returns the rules that are fit to use, heaviest first. Takes the records newest first."""
    right_uses = Counter(record.rule_id for record in records if record.is_right)
    wrong_uses = Counter(record.rule_id for record in records if not record.is_right)
    learned = [record for record in records if not record.is_use]

    recency: dict[RuleId, float] = defaultdict(float)
    for age, record in enumerate(learned):
        decay = FORM_LETTER_DECAY if _is_form_letter(record) else DECAY
        recency[record.rule_id] += decay**age

    # If a user ever typed a rule's wording, the record of that edit stands for the rule.
    edits_last = sorted(learned, key=lambda record: record.origin == "edit")
    rules = {record.rule_id: record for record in edits_last}

    weighted = []
    for rule_id, rule in rules.items():
        right, wrong = right_uses[rule_id], wrong_uses[rule_id]
        if wrong < WRONG_USES_TO_DROP or wrong < right:
            weighted.append(WeightedRule(rule, recency[rule_id] * right / (right + wrong)))
    return sorted(weighted, key=lambda each: each.weight, reverse=True)


def _is_form_letter(record: RuleRecord) -> bool:
    """Whether it is a picked sentence with variables, of which users want their latest wording."""
    return record.origin != "import" and (VALUE in record.source or NAME in record.source)
