"""Reads a message's glossary terms, stored translations, taste and priors in one transaction."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.glossary import lookup as glossary
from bot.memory.store import matches
from bot.ranking.features import Profile
from bot.ranking.store import load_priors
from bot.ranking.taste import store as tastes
from bot.records import Chat, Request
from bot.reuse import lookup as stored_wording
from bot.storage.database import Connection


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What a chat knows about one text. With it, ranking needs no further query."""

    request: Request  # with the chat's formality and the glossary's terms
    pinned: str | None
    profile: Profile
    wording: stored_wording.StoredWording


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
    profile = Profile(
        user,
        tastes.load(db, tastes.Owner.of(chat.id, pair, user)),
        matches.nearest(db, chat.id, pair, text),
        load_priors(db, pair),
    )
    wording = stored_wording.read(db, chat.id, user, request, own_rows)
    return Knowledge(request, chat.preferences.pinned, profile, wording)
