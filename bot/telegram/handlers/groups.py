"""What only groups have: the greeting, More and Less, opting out, and becoming a supergroup."""

import asyncio

from telegram import ChatMember, ChatMemberUpdated, Message

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram import permissions
from bot.telegram.app import App
from bot.telegram.delivery import replies
from bot.telegram.handlers import languages, picks, privacy
from bot.telegram.turn import Turn

# Becoming a supergroup looks like joining a new group, until a message says otherwise.
GREETING_DELAY_SECONDS = 1

_ABSENT = (ChatMember.LEFT, ChatMember.BANNED)


async def on_membership_change(turn: Turn, change: ChatMemberUpdated) -> None:
    """Greets a group that the bot was added to. If an operator added it, the group is allowed."""
    was_absent = change.old_chat_member.status in _ABSENT
    is_present = change.new_chat_member.status not in _ABSENT
    if not (turn.in_group and was_absent and is_present):
        return
    if turn.is_operator:
        await turn.service.access.grant(turn.chat_id, "allowed")
    turn.app.background.start(_greet_after_delay(turn))


async def introduce(turn: Turn) -> None:
    """Tells the group what the bot does with its messages, and asks for languages if need be."""
    notes = [
        Note("I translate this group's messages. Admins set me up with /settings."),
        *privacy.statement(turn),
    ]
    if not await _can_read_all_messages(turn):
        notes.append(
            Note(
                "⚠️ Privacy mode hides your messages from me. Make me an admin, or switch it "
                "off with /setprivacy in @BotFather and add me again. Until then, use /tr."
            )
        )
    await turn.say(*notes)
    await languages.get_or_ask(turn, quiet=True)


async def show_all_rows(turn: Turn, offer_id: str) -> None:
    """The More button."""
    offer = await picks.get_offer(turn, offer_id)
    async with replies.locked(turn, offer) as content:
        await turn.acknowledge()
        content.reply.opened = offer.request.pair.target
        await replies.send_with_picks(turn, content)


async def show_first_row(turn: Turn, offer_id: str) -> None:
    """The Less button."""
    offer = await picks.get_offer(turn, offer_id)
    async with replies.locked(turn, offer) as content:
        await turn.acknowledge()
        content.reply.opened = None
        await replies.send_with_picks(turn, content)


async def opt_out_command(turn: Turn, _: str) -> None:
    _require_group(turn)
    await turn.service.access.opt_out(turn.chat_id, turn.sender)
    await turn.say(Note("I won't translate your messages here. /optin takes that back."))


async def opt_in_command(turn: Turn, _: str) -> None:
    _require_group(turn)
    await turn.service.access.opt_in(turn.chat_id, turn.sender)
    await turn.say(Note("I translate your messages here again."))


async def on_migration(turn: Turn, message: Message) -> None:
    """Handles the message that Telegram posts in both the old group and its new supergroup."""
    old_id = message.migrate_from_chat_id or turn.chat_id
    new_id = message.migrate_to_chat_id or turn.chat_id
    turn.app.throttle.block("greeting", new_id)
    await move_to_supergroup(turn.app, old_id, new_id)


async def move_to_supergroup(app: App, old_id: int, new_id: int) -> None:
    """Moves a group's data to its new id. Old message ids are dropped, as they start again."""
    if chat := await app.service.chats.find(str(old_id)):
        await app.replies.delete_all(chat)
        await app.prompts.delete_all(chat)
        await app.service.offers.withdraw_all(chat)
    await app.service.access.move_group(old_id, new_id)


async def _greet_after_delay(turn: Turn) -> None:
    await asyncio.sleep(GREETING_DELAY_SECONDS)
    if not turn.app.throttle.allow("greeting", turn.chat_id):
        return
    explain = turn.app.throttle.allow("access refused", turn.chat_id)
    if await permissions.admit(turn, explain=explain):
        await introduce(turn)


async def _can_read_all_messages(turn: Turn) -> bool:
    bot = turn.app.bot
    account = await bot.get_me()  # the operator may have changed privacy mode since the start
    if account.can_read_all_group_messages:
        return True
    membership = await bot.get_chat_member(turn.chat_id, bot.id)
    return membership.status == ChatMember.ADMINISTRATOR


def _require_group(turn: Turn) -> None:
    if not turn.in_group:
        raise StarlingError("That command is for groups.")
