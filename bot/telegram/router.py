"""Takes an update through the access check to its handler, and tells the user of any failure."""

import asyncio
import inspect
import re

from telegram import CallbackQuery, ChatMemberUpdated, Message, Update
from telegram.error import ChatMigrated, Forbidden

from bot.errors import ExpiredError, StarlingError, StorageError
from bot.notes import Note
from bot.records import Chat, Preferences
from bot.telegram import exporting, groups, inline, messages, operators
from bot.telegram.app import App, logged, report
from bot.telegram.commands import BUTTONS, COMMANDS
from bot.telegram.store import replies
from bot.telegram.store.updates import Raw
from bot.telegram.turn import Turn

# An upgrade to a supergroup looks like a join, until its own message arrives.
MIGRATION_SECONDS = 1

_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@(\w+))?(?:\s+(.*))?", re.DOTALL)


class Router:
    def __init__(self, app: App) -> None:
        self._app = app

    async def handle(self, update: Raw, resumed: bool) -> None:
        """Raises only `StorageError`, after which it is safe to call again."""
        trouble = None
        with logged():
            parsed = Update.de_json(update, self._app.bot)
            if turn := self._turn(parsed):
                turn.resumed = resumed
                try:
                    await _answer(turn, parsed)
                except StorageError as error:
                    trouble = error
        if trouble:
            raise trouble

    async def refuse(self, update: Raw, why: Note) -> None:
        with logged():
            if (turn := self._turn(Update.de_json(update, self._app.bot))) and turn.message:
                permission = await self._app.service.access.permission(turn.chat_id, turn.sender)
                if permission.allowed:
                    await turn.warn(why)

    def _turn(self, update: Update) -> Turn | None:
        """Its chat is not stored yet: strangers leave no trace."""
        person, place, query = update.effective_user, update.effective_chat, update.callback_query
        message = update.effective_message
        if not person or (place and place.type == place.CHANNEL):
            return None
        # Whoever writes as a group or a channel comes from one placeholder user, shared by all.
        mask = message.sender_chat if message and not query else None
        if person.is_bot and not mask:
            return None
        chat_id = place.id if place else person.id
        chat = Chat(0, str(chat_id), (place and place.title) or person.full_name, Preferences())
        if mask:
            return Turn(self._app, chat, chat_id, mask.id, mask.title or "", None, message)
        name, language = person.first_name, person.language_code
        return Turn(self._app, chat, chat_id, person.id, name, language, message, query)


async def _answer(turn: Turn, update: Update) -> None:
    try:
        await _route(turn, update)
    except (StorageError, Forbidden):
        raise
    except StarlingError as error:
        if turn.message or turn.query:
            await turn.warn(error.note)
    except ChatMigrated as moved:
        await _move_group(turn, turn.chat_id, moved.new_chat_id)
    except Exception as error:
        report(error)
        if turn.message:
            await turn.warn(Note("Something went wrong. Please try again."))
    await turn.acknowledge()


async def _route(turn: Turn, update: Update) -> None:
    if message := update.message or update.edited_message:
        await _message(turn, message)
    elif update.callback_query:
        await _tap(turn, update.callback_query)
    elif update.my_chat_member:
        await _membership(turn, update.my_chat_member)
    elif update.inline_query:
        if await _admit(turn, explain=False):
            inline.query(turn, update.inline_query)
        else:
            await inline.refuse(update.inline_query, turn.tell(Note("This bot is private.")))
    elif update.chosen_inline_result and await _admit(turn, explain=False):
        await inline.chosen(turn, update.chosen_inline_result.result_id)


async def _admit(turn: Turn, *, explain: bool) -> bool:
    permission = await turn.service.access.permission(turn.chat_id, turn.sender)
    if permission.allowed:
        known, title = permission.chat, turn.chat.title
        fresh = known and known.title == title
        turn.chat = (
            known if known and fresh else await turn.service.chats.get(turn.chat.name, title)
        )
        turn.opted_out = permission.opted_out
    elif explain and not (turn.in_group and permission.denied):
        await operators.turn_away(turn)
    return permission.allowed


async def _message(turn: Turn, message: Message) -> None:
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old = message.migrate_from_chat_id or turn.chat_id
        new = message.migrate_to_chat_id or turn.chat_id
        turn.app.first_time("joined", new)
        await _move_group(turn, old, new)
        return
    if message.via_bot and message.via_bot.id == turn.app.bot.id:
        return
    written = message.text or (message.document and message.caption) or ""
    # A forwarded command is somebody else's text, not an order.
    if not message.forward_origin and (command := _COMMAND.fullmatch(written)):
        name, addressee, typed = command[1].lower(), command[2], (command[3] or "").strip()
        ours = not addressee or addressee.lower() == turn.app.bot.username.lower()
        if ours and (name == "tr" or not message.edit_date):
            await _command(turn, name, typed)
        return
    explain = not turn.in_group or turn.app.first_time("stranger", turn.chat_id)
    if await _admit(turn, explain=explain):
        await messages.receive(turn, message)


async def _move_group(turn: Turn, old_id: int, new_id: int) -> None:
    """Follows a group that became a supergroup, where message ids start again."""
    if chat := await turn.service.chats.find(str(old_id)):
        await turn.database.write(replies.forget_messages, chat.id)
        await turn.service.offers.withdraw_all(chat)
    await turn.service.access.move_group(old_id, new_id)


async def _command(turn: Turn, name: str, typed: str) -> None:
    command = COMMANDS.get(name)
    if not command and turn.in_group:
        return  # probably for another bot
    if name == "start" and not turn.in_group:
        if await turn.service.access.claim(turn.sender, typed):
            await turn.say(Note("You are this bot's operator now. /allow lets others in."))
        elif typed.startswith(exporting.LINK):
            # A group's admin needs no access of their own to fetch its export.
            await exporting.follow_link(turn, typed)
            return
    # An operator's /allow must work in a group that isn't allowed yet.
    for_operator = command is not None and command.audience == "operator"
    if not (for_operator and turn.is_operator) and not await _admit(turn, explain=True):
        return
    if not command:
        raise StarlingError("I don't know that command. See /help.")
    if for_operator and not turn.is_operator:
        raise StarlingError("Only the bot's operator can do that.")
    if name in ("optout", "optin") and not turn.in_group:
        raise StarlingError("That command is for groups.")
    await command.handler(turn, typed)


async def _tap(turn: Turn, query: CallbackQuery) -> None:
    action, *values = (query.data or "").split(":")
    # Exports check their own, narrower permission.
    if action != "export" and not await _admit(turn, explain=True):
        return
    try:
        handler = BUTTONS[action]
        inspect.signature(handler).bind(turn, *values)
    except (KeyError, TypeError):
        raise ExpiredError from None
    if turn.in_group:
        await turn.keep_anonymous()
    await handler(turn, *values)


async def _membership(turn: Turn, change: ChatMemberUpdated) -> None:
    if not groups.is_arrival(change):
        return
    if turn.is_operator:
        await turn.service.access.grant(turn.chat_id, "allowed")
    turn.app.spawn(_greet(turn))


async def _greet(turn: Turn) -> None:
    await asyncio.sleep(MIGRATION_SECONDS)
    new = turn.app.first_time("joined", turn.chat_id)
    if new and await _admit(turn, explain=turn.app.first_time("stranger", turn.chat_id)):
        await groups.introduce(turn)
