"""Who is served, and how much."""

import secrets
import time
from dataclasses import dataclass

from cachetools import TTLCache

from bot.corpus import chats, grants, replies
from bot.corpus.database import Database, Db
from bot.notes import StarlingError
from bot.records import Chat
from bot.settings import Settings

DAY_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Standing:
    served: bool
    denied: bool  # turned away by name, or gone, so not told how to ask
    opted_out: bool
    chat: Chat | None


class Access:
    def __init__(self, settings: Settings, database: Database, operators: set[int]) -> None:
        self._settings = settings
        self._database = database
        self.operators = operators
        self.invitation = None if operators else secrets.token_urlsafe(24)
        # For each user: the characters still counted against them, and as of when.
        self._spent: TTLCache[int, tuple[float, float]] = TTLCache(100_000, DAY_SECONDS)

    @classmethod
    async def load(cls, settings: Settings, database: Database) -> "Access":
        # Naming operators replaces the one who came by the link, which is how to revoke that.
        operators = set(settings.admins) or await database.read(grants.operators)
        return cls(settings, database, operators)

    async def standing(self, chat: int, user: int) -> Standing:
        return await self._database.read(self._standing, chat, user)

    async def claim(self, user: int, invitation: str) -> bool:
        """Makes the user the operator, if theirs is the link that the console showed."""
        if not (
            self.invitation
            and secrets.compare_digest(invitation.encode(), self.invitation.encode())
        ):
            return False
        self.invitation = None
        try:
            await self.grant(user, "operator")
        except StarlingError:
            self.invitation = invitation
            raise
        self.operators.add(user)
        return True

    async def grant(self, telegram_id: int, role: grants.Role) -> None:
        if telegram_id in self.operators:
            raise StarlingError("That is an operator, who always has access.")
        await self._database.write_durably(grants.grant, telegram_id, role)

    async def move(self, old: int, new: int) -> None:
        """Corpus, settings and access follow a group to its new id."""
        await self._database.write_durably(_move, old, new)

    def charge(self, user: int, characters: int) -> None:
        """Counts towards the user's daily allowance, which comes back evenly over the day."""
        limit = self._settings.fair_use
        if not limit or user in self.operators:
            return
        now = time.monotonic()
        spent, since = self._spent.get(user, (0, now))
        spent = max(0, spent - (now - since) * limit / DAY_SECONDS) + characters
        if spent > limit:
            raise StarlingError(
                "You have reached the limit of {limit} characters a day. Try again later.",
                limit=limit,
            )
        self._spent[user] = spent, now

    def _standing(self, db: Db, chat: int, user: int) -> Standing:
        roles = {who: grants.role(db, who) for who in {chat, user} - self.operators}
        denied = not {"denied", "moved"}.isdisjoint(roles.values())
        # In a group it is the group that must be allowed, whoever writes.
        welcome = self._settings.access == "public" or roles.get(chat, "allowed") == "allowed"
        opted_out = grants.opted_out(db, chat, user)
        return Standing(welcome and not denied, denied, opted_out, chats.find(db, str(chat)))


def _move(db: Db, old: int, new: int) -> None:
    if grants.role(db, old) == "moved":  # both chats report it
        return
    if chat := chats.find(db, str(old)):
        replies.forget_messages(db, chat.id)
    chats.rename(db, str(old), str(new))
    grants.move(db, old, new)
