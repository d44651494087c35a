"""Use, Edit and Undo. A pick and what it teaches are stored or removed in one transaction."""

from bot.errors import StarlingError
from bot.memory import fragments
from bot.memory.learners import Learners
from bot.memory.store import phrases, traces
from bot.records import OWNER, Chat, Offer, Origin, Phrase, Row
from bot.storage.database import Connection, Database
from bot.text import limits
from bot.text.words import normalise_spacing


class Picks:
    """Adds the users' choices to a chat's corpus, and removes single phrases from it."""

    def __init__(self, database: Database, learners: Learners) -> None:
        self._database = database
        self._learners = learners

    async def add(self, chat: Chat, user: int, offer: Offer, text: str) -> Phrase:
        """Stores `text` as the user's pick for the offer's message, in place of an earlier one.

        A text that is none of the offer's rows is stored as the user's own wording.
        """
        text = limits.validated(text)
        offered = {normalise_spacing(row.text) for row in offer.rows}
        origin: Origin = "use" if normalise_spacing(text) in offered else "edit"
        request = offer.request
        shown = tuple(Row(row.text, row.candidates) for row in offer.rows)
        pick = Phrase(request.pair, request.text, text, origin, user, request.formality, shown)
        return await self._database.write_durably(self._add, chat.id, offer, pick)

    async def for_message(self, chat: Chat, offer: Offer) -> list[Phrase]:
        """Returns every user's picks for the message that the offer translates."""
        return await self._database.read(phrases.picks_for_message, chat.id, offer)

    async def remove(self, chat: Chat, phrase_id: int, user: int | None) -> Phrase | None:
        """Removes a phrase and what it taught. Returns it, or None if the chat doesn't have it.

        If `user` is given, the phrase must be theirs.
        """
        return await self._database.write_durably(self._remove, chat.id, phrase_id, user)

    def _add(self, db: Connection, chat: int, offer: Offer, pick: Phrase) -> Phrase:
        earlier_picks = [
            earlier
            for earlier in phrases.picks_for_message(db, chat, offer)
            if earlier.pair == pick.pair
        ]
        latest = max(earlier_picks, key=lambda earlier: earlier.id, default=None)
        if latest and latest.user == pick.user and latest.target == pick.target:
            return latest  # a second tap on the same button
        for earlier in earlier_picks:
            if earlier.user == pick.user:
                self._delete(db, chat, earlier)
        phrases.add(db, chat, pick, offer.id)
        if offer.user != pick.user:
            traces.add_contributors(db, [(pick.id, offer.user)])
        self._learners.learn(db, chat, pick)
        return pick

    def _remove(self, db: Connection, chat: int, phrase_id: int, user: int | None) -> Phrase | None:
        phrase = phrases.get(db, chat, phrase_id)
        if phrase:
            if user is not None and phrase.user != user:
                raise StarlingError("That is someone else's choice.")
            self._delete(db, chat, phrase)
        return phrase

    def _delete(self, db: Connection, chat: int, phrase: Phrase) -> None:
        _keep_traceable(db, chat, phrase)
        phrases.remove(db, chat, phrase)
        self._learners.unlearn(db, chat, phrase)


def _keep_traceable(db: Connection, chat: int, phrase: Phrase) -> None:
    """Lets a later erasure find a removed phrase's wording in what other members were offered."""
    members = [member for member in traces.members_of(db, phrase) if member != OWNER]
    if members:
        digests = [fragments.digest(fragment) for fragment in fragments.of_text(phrase.target)]
        for member in members:
            traces.add_removed_fragments(db, chat, member, digests)
