"""Joining a group, and its members' say in the matter."""

from telegram import ChatMember, ChatMemberUpdated

from bot.notes import Note
from bot.telegram import languages, privacy
from bot.telegram.turn import Turn


def is_arrival(change: ChatMemberUpdated) -> bool:
    absent = (ChatMember.LEFT, ChatMember.BANNED)
    was, now = change.old_chat_member.status, change.new_chat_member.status
    return change.chat.id < 0 and was in absent and now not in absent


async def introduce(turn: Turn) -> None:
    bot = turn.app.bot
    blocks = [
        Note("I translate this group's messages. Admins set me up with /settings."),
        *privacy.facts(turn),
    ]
    # Asked afresh: the operator may have changed privacy mode since the bot started.
    if not (await bot.get_me()).can_read_all_group_messages:
        own = await bot.get_chat_member(turn.chat_id, bot.id)
        if own.status != ChatMember.ADMINISTRATOR:
            blocks.append(
                Note(
                    "⚠️ Privacy mode hides your messages from me. Make me an admin, or switch it "
                    "off with /setprivacy in @BotFather and add me again. Until then, use /tr."
                )
            )
    await turn.say(*blocks)
    await languages.of_chat(turn, quiet=True)


async def opt_out(turn: Turn, _: str) -> None:
    await turn.service.access.opt_out(turn.chat_id, turn.sender)
    await turn.say(Note("I won't translate your messages here. /optin takes that back."))


async def opt_in(turn: Turn, _: str) -> None:
    await turn.service.access.opt_in(turn.chat_id, turn.sender)
    await turn.say(Note("I translate your messages here again."))
