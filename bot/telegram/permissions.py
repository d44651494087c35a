"""Checks what a turn's sender may do: use the bot, act as an admin, or translate another's text."""

from telegram import ChatMember, ChatMemberAdministrator, ChatMemberOwner
from telegram.error import BadRequest, Forbidden

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram.delivery.markup import code
from bot.telegram.turn import Turn


async def admit(turn: Turn, *, explain: bool) -> bool:
    """Returns whether the sender may use the bot here, and if so gives the turn its stored chat.

    With `explain`, a sender who may not is told how to get in.
    """
    permission = await turn.service.access.permission(turn.chat_id, turn.sender)
    if not permission.allowed:
        if explain and not (turn.in_group and permission.denied):
            await _explain_refusal(turn)
        return False
    if permission.chat and permission.chat.title == turn.chat.title:
        turn.chat = permission.chat
    else:
        turn.chat = await turn.service.chats.get(turn.chat.name, turn.chat.title)
    turn.opted_out = permission.opted_out
    return True


async def is_admin(turn: Turn, chat_id: int) -> bool:
    """Whether the sender owns or administers that chat. Never cached, so a demotion counts."""
    return turn.sender == chat_id or await _admin_membership(turn, chat_id) is not None


async def require_admin(turn: Turn) -> None:
    if not await is_admin(turn, turn.chat_id):
        raise StarlingError("Only the group's admins can do that.")


async def require_consent(turn: Turn, author: int) -> None:
    """Raises if `author` is someone else, who has opted out of having their text translated."""
    if author == turn.user:
        return
    telegram_id = author or turn.chat_id  # anonymous admins opt out as the group
    if await turn.service.access.has_opted_out(turn.chat_id, telegram_id):
        raise StarlingError("That member has opted out of translation.")


async def hide_anonymous_admin(turn: Turn) -> None:
    """Makes the group the sender of an anonymous admin's tap, which Telegram doesn't do."""
    admin = await _admin_membership(turn, turn.chat_id)
    if admin and admin.is_anonymous:
        turn.sender = turn.chat_id
        turn.sender_name = turn.chat.title


async def _admin_membership(
    turn: Turn, group: int
) -> ChatMemberAdministrator | ChatMemberOwner | None:
    try:
        member = await _membership(turn, group)
    except (BadRequest, Forbidden):
        return None
    return member if isinstance(member, ChatMemberAdministrator | ChatMemberOwner) else None


async def _membership(turn: Turn, group: int) -> ChatMember | None:
    """Returns the sender's membership of the group. It may be None if they are no admin."""
    try:
        return await turn.app.bot.get_chat_member(group, turn.sender)
    except (BadRequest, Forbidden):  # Telegram guarantees an answer only to a bot that is an admin
        admins = await turn.app.bot.get_chat_administrators(group)
        return next((admin for admin in admins if admin.user.id == turn.sender), None)


async def _explain_refusal(turn: Turn) -> None:
    if turn.tap:
        await turn.show_error(Note("This bot is private."))
    else:
        await turn.say(
            Note("This bot is private. To get in, ask its operator to send it this:"),
            [code(f"/allow {turn.chat_id}")],
        )
