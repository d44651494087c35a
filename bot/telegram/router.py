"""Takes an update through the access check to its handler, and tells the user of any failure."""

import inspect
import re
from contextlib import suppress

from telegram import CallbackQuery, ChatMemberRestricted, InlineQuery, Message, Update
from telegram.error import ChatMigrated, Forbidden, TelegramError

from bot.errors import ExpiredError, StarlingError, StorageError
from bot.notes import Note
from bot.telegram import permissions
from bot.telegram.app import App
from bot.telegram.commands import BUTTONS, COMMANDS
from bot.telegram.failures import log_and_suppress, log_failure
from bot.telegram.handlers import exporting, groups, inline, messages
from bot.telegram.store.updates import RawUpdate
from bot.telegram.turn import Turn

_COMMAND = re.compile(
    r"/(?P<name>[A-Za-z0-9_]+)(?:@(?P<bot>\w+))?(?:\s+(?P<arguments>.*))?", re.DOTALL
)


class Router:
    """Handles the inbox's updates."""

    def __init__(self, app: App) -> None:
        self._app = app

    async def handle(self, update: RawUpdate, resumed: bool) -> None:
        """Acts on the update, and tells its sender if that fails."""
        with log_and_suppress():
            parsed = Update.de_json(update, self._app.bot)
            if turn := Turn.from_update(self._app, parsed):
                turn.resumed = resumed
                await _route_and_show_errors(turn, parsed)

    async def refuse(self, update: RawUpdate, reason: Note) -> None:
        """Tells the update's sender that it will not be handled, if they may use the bot."""
        with log_and_suppress():
            turn = Turn.from_update(self._app, Update.de_json(update, self._app.bot))
            if turn and await _may_be_told(turn):
                await turn.show_error(reason)

    async def announce_delay(self, updates: list[RawUpdate], cause: Note) -> None:
        """Tells each chat once that its updates wait for a fault of the storage to be mended."""
        for update in updates:
            with log_and_suppress():
                turn = Turn.from_update(self._app, Update.de_json(update, self._app.bot))
                if turn and await _may_be_told(turn) and _is_fault_news(turn):
                    promise = Note("I will answer when the bot's operator has fixed that.")
                    self._app.background.start(turn.say(cause, promise))


async def _may_be_told(turn: Turn) -> bool:
    """Whether the update has a chat to answer in, and its sender is not known to be shut out."""
    if not turn.message:
        return False
    try:
        permission = await turn.service.access.permission(turn.chat_id, turn.sender)
    except StorageError:
        return True
    return permission.allowed


def _is_fault_news(turn: Turn) -> bool:
    return turn.app.storage_faults.is_news_to(turn.chat_id)


async def _route_and_show_errors(turn: Turn, update: Update) -> None:
    try:
        await turn.app.storage_faults.retry(_route, turn, update)
    except StorageError as error:
        # A group's every message would fail alike.
        if turn.tap or (turn.message and (not turn.in_group or _is_fault_news(turn))):
            await turn.show_error(error.note)
    except StarlingError as error:
        if turn.message or turn.tap:
            await turn.show_error(error.note)
    except ChatMigrated as migration:
        await groups.move_to_supergroup(turn.app, turn.chat_id, migration.new_chat_id)
    except Exception as error:
        log_failure(error)
        if turn.message and not isinstance(error, Forbidden):
            with suppress(TelegramError):  # if the chat takes no messages, that was just logged
                await turn.show_error(Note("Something went wrong. Please try again."))
    await turn.acknowledge()


async def _route(turn: Turn, update: Update) -> None:
    if message := update.message or update.edited_message:
        await _route_message(turn, message)
    elif update.callback_query:
        await _route_tap(turn, update.callback_query)
    elif update.my_chat_member:
        membership = update.my_chat_member.new_chat_member
        is_muted = isinstance(membership, ChatMemberRestricted) and not membership.can_send_messages
        turn.destination.set_writable(not is_muted)
        await groups.on_membership_change(turn, update.my_chat_member)
    elif update.inline_query:
        await _route_inline_query(turn, update.inline_query)
    elif update.chosen_inline_result and await permissions.admit(turn, explain=False):
        await inline.save_pick(turn, update.chosen_inline_result.result_id)


async def _route_message(turn: Turn, message: Message) -> None:
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        await groups.on_migration(turn, message)
    elif message.via_bot and message.via_bot.id == turn.app.bot.id:
        return  # a translation that was sent in inline mode
    elif command := _match_command(message):
        name = command["name"].lower()
        arguments = (command["arguments"] or "").strip()
        is_for_this_bot = (command["bot"] or "").lower() in ("", turn.app.bot.username.lower())
        # Editing a command doesn't run it again, but the text after /tr is translated again.
        if is_for_this_bot and (name == "tr" or not turn.edited):
            await _route_command(turn, name, arguments)
    else:
        explain = not turn.in_group or turn.app.throttle.allow("access refused", turn.chat_id)
        if await permissions.admit(turn, explain=explain):
            await messages.receive(turn, message)


def _match_command(message: Message) -> re.Match[str] | None:
    if message.forward_origin:  # a forwarded command is somebody else's text, not an order
        return None
    text = message.caption if message.document else message.text
    return _COMMAND.fullmatch(text or "")


async def _route_command(turn: Turn, name: str, arguments: str) -> None:
    command = COMMANDS.get(name)
    if not command and turn.in_group:
        return  # it is probably for another bot
    # The links that open the bot with /start carry their own permission.
    if name == "start" and not turn.in_group:
        if await turn.service.access.claim(turn.sender, arguments):
            await turn.say(Note("You are this bot's operator now. /allow lets others in."))
        elif arguments.startswith(exporting.LINK_PREFIX):
            await exporting.follow_link(turn, arguments)
            return

    if command and command.audience == "operator" and turn.is_operator:
        # There is no access check, since /allow must work in a group that isn't allowed yet.
        await command.handler(turn, arguments)
    elif await permissions.admit(turn, explain=True):
        if not command:
            raise StarlingError("I don't know that command. See /help.")
        if command.audience == "operator":
            raise StarlingError("Only the bot's operator can do that.")
        await command.handler(turn, arguments)


async def _route_tap(turn: Turn, tap: CallbackQuery) -> None:
    action, *values = (tap.data or "").split(":")
    # A group's admin needs no access of their own to fetch its export. The handler checks them.
    if action != "export" and not await permissions.admit(turn, explain=True):
        return
    try:
        handler = BUTTONS[action]
        inspect.signature(handler).bind(turn, *values)
    except (KeyError, TypeError):  # an unknown action, or the wrong number of values
        raise ExpiredError from None
    if turn.in_group:
        await permissions.hide_anonymous_admin(turn)
    await handler(turn, *values)


async def _route_inline_query(turn: Turn, query: InlineQuery) -> None:
    if await permissions.admit(turn, explain=False):
        inline.start_answer(turn, query)
    else:
        await inline.refuse(turn, query, Note("This bot is private."))
