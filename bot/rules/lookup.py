"""Reads the stored rules and rewrites that may apply to a message."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from bot.memory.store import matches, phrases
from bot.records import RULES, Candidate, Request
from bot.rules import feedback, matching, proposals
from bot.rules.matching import Applications
from bot.rules.store import rewrite_table, rule_table
from bot.rules.store.keys import Scope
from bot.storage.database import Connection
from bot.text.words import normalise_spacing, words

MAX_SAME_SOURCE = 16  # stored phrases that are compared with the message


@dataclass(frozen=True, slots=True)
class ApplicableRules:
    """All that proposing needs from the database for one message. False if nothing applies."""

    applications: Applications
    replacements: Mapping[str, str]  # the user's rewrites
    unedited_targets: Collection[str]  # see `feedback.unedited_targets`

    def __bool__(self) -> bool:
        return bool(self.applications or self.replacements)

    def propose(self, request: Request, engine_text: str | None) -> list[Candidate]:
        """Returns the rules' candidates, given the text of the best engine's row if any."""
        texts = proposals.propose(
            request, self.applications, self.replacements, engine_text, self.unedited_targets
        )
        return [Candidate(text, RULES, rank) for rank, text in enumerate(texts, 1)]


def read_applicable(db: Connection, chat: int, user: int, request: Request) -> ApplicableRules:
    """Returns the rules and rewrites that may apply to a user's message."""
    scope = Scope(chat, phrases.direction_key(request.pair), user, request.formality)
    applications = find_applications(db, scope, request.text)
    if applications and _memory_answers(db, chat, request):
        applications = {}
    unedited_targets: set[str] = set()
    if _may_be_unedited(chain.from_iterable(applications.values())):
        near_matches = matches.nearest(db, chat, request.pair, request.text)
        # Near matches come without the rows that they were picked from, so read them in full.
        picks = phrases.get_many(db, chat, [match.phrase.id for match in near_matches])
        unedited_targets = feedback.unedited_targets(picks)
    return ApplicableRules(applications, rewrite_table.replacements(db, scope), unedited_targets)


def find_applications(db: Connection, scope: Scope, message: str) -> Applications:
    """Returns the ways in which the stored rules translate the message and its chunks."""
    if not rule_table.has_any(db, scope.chat):
        return {}
    return matching.find_applications(message, rule_table.StoredRuleIndex(db, scope))


def _may_be_unedited(applications: Iterable[matching.Application]) -> bool:
    """Whether some template comes from a tapped row and copies something, so agreement matters."""
    return any(each.bindings.copies and each.rule.origin == "use" for each in applications)


def _memory_answers(db: Connection, chat: int, request: Request) -> bool:
    """Whether the message is left to the memory: a stored text, or one stored word in any case.

    Rules ignore case, and would translate “turkey” as they learned “Turkey”.
    """
    stored = matches.same_source(db, chat, request.pair, request.text, MAX_SAME_SOURCE)
    if not stored:
        return False
    text = normalise_spacing(request.text)
    if len(words(text)) == 1:
        return True
    return any(normalise_spacing(phrase.source) == text for phrase in stored)
