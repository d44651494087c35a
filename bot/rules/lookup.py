"""Reads the stored rules and rewrites that may apply to a message."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from bot.memory.store import matches, phrases
from bot.records import Request
from bot.rules import feedback, matching
from bot.rules.matching import Applications
from bot.rules.store import rewrite_table, rule_table
from bot.rules.store.keys import Scope
from bot.storage.database import Connection


@dataclass(frozen=True, slots=True)
class ApplicableRules:
    """All that proposing needs from the database for one message. False if nothing applies."""

    applications: Applications = field(default_factory=dict)
    replacements: Mapping[str, str] = field(default_factory=dict)  # the user's rewrites
    unedited_targets: Collection[str] = ()  # see `feedback.unedited_targets`

    def __bool__(self) -> bool:
        return bool(self.applications or self.replacements)


def read_applicable(
    db: Connection, chat: int, user: int, request: Request, sentences: Sequence[str]
) -> ApplicableRules:
    """Returns the rules and rewrites that may apply to a user's message and to its sentences."""
    scope = Scope(chat, phrases.direction_key(request.pair), user, request.formality)
    applications = find_applications(db, scope, [request.text, *sentences])
    unedited_targets: set[str] = set()
    if _may_be_unedited(chain.from_iterable(applications.values())):
        near_matches = matches.nearest(db, chat, request.pair, request.text)
        # Near matches come without the rows that they were picked from, so read them in full.
        picks = phrases.get_many(db, chat, [match.phrase.id for match in near_matches])
        unedited_targets = feedback.unedited_targets(picks)
    return ApplicableRules(applications, rewrite_table.replacements(db, scope), unedited_targets)


def find_applications(db: Connection, scope: Scope, texts: Iterable[str]) -> Applications:
    """Returns the ways in which the stored rules translate the texts and their chunks."""
    if not rule_table.has_any(db, scope.chat):
        return {}
    return matching.find_applications(texts, rule_table.StoredRuleIndex(db, scope))


def _may_be_unedited(applications: Iterable[matching.Application]) -> bool:
    """Whether some template comes from a tapped row and copies something, so agreement matters."""
    return any(each.bindings.copies and each.rule.origin == "use" for each in applications)
