"""Decides who may use the bot: operators, allowed users and groups, and members who opted out."""

import secrets
from dataclasses import dataclass

from bot.accounts.store import chats, grants
from bot.accounts.store.grants import Role
from bot.errors import StarlingError
from bot.records import Chat
from bot.settings import Settings
from bot.storage.database import Connection, Database


@dataclass(frozen=True, slots=True)
class Permission:
    """What one user may do in one Telegram chat."""

    allowed: bool
    denied: bool  # shut out by an operator, or the group has moved, so don't say how to get in
    opted_out: bool
    chat: Chat | None  # None until the chat is first stored


class Access:
    """The operators and the access lists. Users and chats go by their Telegram ids here."""

    def __init__(self, database: Database, operators: set[int], public: bool) -> None:
        self._database = database
        self._public = public
        self.operators = operators
        # While there is no operator, whoever sends this secret becomes one.
        self.invitation = None if operators else secrets.token_urlsafe(24)

    @classmethod
    async def load(cls, settings: Settings, database: Database) -> "Access":
        # Naming operators replaces the one who came by the invitation, which revokes that.
        operators = set(settings.admins) or await database.read(grants.operators)
        return cls(database, operators, public=settings.access == "public")

    async def permission(self, chat: int, user: int) -> Permission:
        return await self._database.read(self._permission, chat, user)

    async def claim(self, user: int, invitation: str) -> bool:
        """Makes the user the operator if they have the invitation. Returns whether they had it."""
        if not self.invitation:
            return False
        if not secrets.compare_digest(invitation.encode(), self.invitation.encode()):
            return False
        self.invitation = None
        try:
            await self.grant(user, "operator")
        except StarlingError:
            self.invitation = invitation
            raise
        self.operators.add(user)
        return True

    async def grant(self, user_or_group: int, role: Role) -> None:
        if user_or_group in self.operators:
            raise StarlingError("That is an operator, who always has access.")
        await self._database.write_durably(grants.grant, user_or_group, role)

    async def has_opted_out(self, group: int, user: int) -> bool:
        return await self._database.read(grants.has_opted_out, group, user)

    async def opt_out(self, group: int, user: int) -> None:
        """Keeps the member's messages in that group from every engine."""
        await self._database.write_durably(grants.opt_out, group, user)

    async def opt_in(self, group: int, user: int) -> None:
        await self._database.write_durably(grants.opt_in, group, user)

    async def move_group(self, old_id: int, new_id: int) -> None:
        """Moves a group's corpus, preferences and access to the id that it got as a supergroup."""
        await self._database.write_durably(_move_group, old_id, new_id)

    def _permission(self, db: Connection, chat: int, user: int) -> Permission:
        roles = {who: grants.role(db, who) for who in {chat, user} - self.operators}
        denied = any(role in ("denied", "moved") for role in roles.values())
        # In a group it is the group that must be allowed, whoever writes.
        chat_is_allowed = self._public or chat in self.operators or roles[chat] == "allowed"
        return Permission(
            allowed=chat_is_allowed and not denied,
            denied=denied,
            opted_out=grants.has_opted_out(db, chat, user),
            chat=chats.find(db, str(chat)),
        )


def _move_group(db: Connection, old_id: int, new_id: int) -> None:
    if grants.role(db, old_id) == "moved":  # Telegram reports the move in both chats
        return
    chats.rename(db, str(old_id), str(new_id))
    grants.move(db, old_id, new_id)
