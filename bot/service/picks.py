"""Use, Edit and Undo. A pick and what it teaches are one transaction."""

import time

from bot.corpus import offers, phrases, replies, updates
from bot.corpus.database import Database, Db
from bot.notes import StarlingError
from bot.records import Chat, Offer, Origin, Pair, Phrase, Row
from bot.service import candidates, ranker, rules
from bot.text.words import squeeze

EXPIRY_BATCH = 500

_LEARNERS = (ranker, rules)


class Expired(StarlingError):
    def __init__(self) -> None:
        super().__init__("This button has expired. Send the text again.")


async def offer(database: Database, chat: Chat, offer_id: int) -> Offer:
    """Another chat's offer is as good as expired."""
    if found := await database.read(offers.get, chat.id, offer_id):
        return found
    raise Expired


async def latest_offer(database: Database, chat: Chat) -> Offer:
    if found := await database.read(offers.latest, chat.id):
        return found
    raise StarlingError("This chat has no message to answer yet.")


async def use(database: Database, chat: Chat, user: int, offer: Offer, text: str) -> Phrase:
    """Stores `text` as the user's one answer to the message. Any other than a row's is an edit."""
    text = candidates.checked(text)
    origin: Origin = "use" if any(squeeze(r.text) == squeeze(text) for r in offer.rows) else "edit"
    request = offer.request
    shown = tuple(Row(row.text, row.engines) for row in offer.rows)
    pick = Phrase(request.pair, request.text, text, origin, user, request.formality, shown)
    return await database.write_durably(_store, chat, offer, pick)


async def made(database: Database, chat: Chat, offer: Offer) -> list[Phrase]:
    """Everyone's picks for the offer's message."""
    return await database.read(_made, chat, offer)


async def remove(database: Database, chat: Chat, phrase_id: int, user: int | None) -> Phrase | None:
    """Removes a phrase and what it taught. With a `user`, it must be theirs."""
    return await database.write_durably(_remove, chat, phrase_id, user)


async def expire(database: Database) -> None:
    """Deletes what is kept of old messages."""
    for expire_some in (offers.expire, replies.expire, updates.expire):
        while await database.write(expire_some, time.time(), EXPIRY_BATCH):
            pass


async def relearn(database: Database, chat: Chat, pair: Pair) -> None:
    """Brings all that is learned up to date after an import or an erasure."""
    for learner in _LEARNERS:
        await learner.relearn(database, chat, pair)


def _made(db: Db, chat: Chat, offer: Offer) -> list[Phrase]:
    related = [] if offer.message is None else offers.of_message(db, chat.id, offer.message)
    return phrases.picked_from(db, chat.id, [offer.id, *(other.id for other in related)])


def _store(db: Db, chat: Chat, offer: Offer, pick: Phrase) -> Phrase:
    rivals = [earlier for earlier in _made(db, chat, offer) if earlier.pair == pick.pair]
    for earlier in rivals:
        if earlier.user == pick.user:
            if earlier.target == pick.target and earlier.id == max(rival.id for rival in rivals):
                return earlier
            _discard(db, chat, earlier)
    phrases.add(db, chat.id, pick, offer.id)
    for learner in _LEARNERS:
        learner.learn(db, chat, pick)
    return pick


def _remove(db: Db, chat: Chat, phrase_id: int, user: int | None) -> Phrase | None:
    if phrase := phrases.get(db, chat.id, phrase_id):
        if user is not None and phrase.user != user:
            raise StarlingError("That is someone else's choice.")
        _discard(db, chat, phrase)
    return phrase


def _discard(db: Db, chat: Chat, phrase: Phrase) -> None:
    phrases.remove(db, chat.id, phrase)
    for learner in _LEARNERS:
        learner.unlearn(db, chat, phrase)
