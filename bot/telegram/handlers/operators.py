"""The operator's commands /allow, /deny and /corpora, and the notices that operators are sent."""

import asyncio
import re

from bot.errors import StarlingError
from bot.notes import Note, PluralNote
from bot.telegram.app import App
from bot.telegram.delivery.markup import Piece, code
from bot.telegram.failures import log_and_suppress
from bot.telegram.turn import Turn

TELEGRAM_ID = re.compile(r"-?[0-9]{1,17}")
MAX_CHATS_LISTED = 100


async def allow_command(turn: Turn, arguments: str) -> None:
    for telegram_id in _ids_meant(turn, arguments):
        await turn.service.access.grant(telegram_id, "allowed")
        await turn.say(Note("{id} may use this bot now.", id=telegram_id))


async def deny_command(turn: Turn, arguments: str) -> None:
    for telegram_id in _ids_meant(turn, arguments):
        await turn.service.access.grant(telegram_id, "denied")
        await turn.say(Note("{id} may no longer use this bot.", id=telegram_id))


async def corpora_command(turn: Turn, _: str) -> None:
    """Lists the chats that have phrases, with the ids that /export takes."""
    require_operator_in_private(turn)
    sizes = await turn.service.corpora.sizes()
    chats = PluralNote("{count} chat", "{count} chats", count=len(sizes))
    total = sum(size for _, size in sizes)
    phrases = PluralNote("{count} phrase", "{count} phrases", count=total)
    listing: list[str | Piece] = [f"{turn.localise(chats)}, {turn.localise(phrases)}"]
    for chat, size in sizes[:MAX_CHATS_LISTED]:
        listing += ["\n", code(chat.name), f" {chat.title} · {size}"]
    if len(sizes) > MAX_CHATS_LISTED:
        listing.append("\n…")
    await turn.say(listing, Note("Send /export with a chat's id, or /export all."))


def require_operator_in_private(turn: Turn) -> None:
    """Raises unless it is safe to show other chats' data here."""
    if turn.in_group or not turn.is_operator:
        raise StarlingError("Only the bot's operator can export other chats, in private.")


async def notify(app: App, note: Note) -> None:
    """Sends a warning to every operator, in English."""

    async def send(operator: int) -> None:
        with log_and_suppress():  # a bot can't write to someone who has never opened it
            await app.bot.send_message(operator, f"⚠️ {note}")

    await asyncio.gather(*map(send, app.service.access.operators))


def _ids_meant(turn: Turn, arguments: str) -> list[int]:
    """Returns the typed ids. Without any, in a group: the member replied to, or else the group."""
    typed_ids = arguments.replace(",", " ").split()
    if not typed_ids and turn.in_group:
        member = turn.author_of(turn.replied_to) if turn.replied_to else None
        if member and member != turn.app.bot.id:
            return [member]
        return [turn.chat_id]
    if not typed_ids or not all(TELEGRAM_ID.fullmatch(typed) for typed in typed_ids):
        raise StarlingError("Add the number that I told that user or group, such as /allow 12345.")
    return [int(typed) for typed in typed_ids]
