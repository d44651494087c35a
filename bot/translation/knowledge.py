"""Reads all that a chat's corpus and glossary say about one text, in one transaction."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.glossary import lookup as glossary
from bot.memory.store import matches
from bot.ranking.features import Profile
from bot.ranking.store import load_priors
from bot.ranking.taste import store as tastes
from bot.records import MEMORY, RULES, Chat, Phrase, Request
from bot.rules import lookup as rules
from bot.storage.database import Connection


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What a chat knows about one text. With it, ranking needs no further query."""

    request: Request  # with the chat's formality and the glossary's terms
    pinned: str | None
    same_source: list[Phrase]
    profile: Profile
    rules: rules.ApplicableRules | None


def read(
    db: Connection, chat: Chat, user: int, request: Request, own_rows: Collection[str]
) -> Knowledge:
    """Returns the chat's knowledge. `own_rows` names which of memory and rules may add rows."""
    pair, text = request.pair, request.text
    request = replace(
        request,
        formality=chat.preferences.formality,
        terms=glossary.occurring(db, chat.id, pair, text),
    )
    same_source = []
    if MEMORY in own_rows:
        same_source = matches.same_source_for_user(db, chat.id, user, request)
    profile = Profile(
        user,
        tastes.load(db, tastes.Owner.of(chat.id, pair, user)),
        matches.nearest(db, chat.id, pair, text),
        load_priors(db, pair),
    )
    return Knowledge(
        request,
        chat.preferences.pinned,
        same_source,
        profile,
        rules.read_applicable(db, chat.id, user, request) if RULES in own_rows else None,
    )
