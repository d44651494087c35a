"""Letting people in, and telling the operator what they must know."""

import re
from typing import Literal

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram import locales
from bot.telegram.app import App, logged
from bot.telegram.markup import code
from bot.telegram.turn import Turn


async def allow(turn: Turn, typed: str) -> None:
    for telegram_id in await _grant(turn, typed, "allowed"):
        await turn.say(Note("{id} may use this bot now.", id=telegram_id))


async def deny(turn: Turn, typed: str) -> None:
    for telegram_id in await _grant(turn, typed, "denied"):
        await turn.say(Note("{id} may no longer use this bot.", id=telegram_id))


async def turn_away(turn: Turn) -> None:
    note = Note("This bot is private. To get in, ask its operator to send it this:")
    if turn.query:
        await turn.warn(Note("This bot is private."))
    else:
        await turn.say(note, [code(f"/allow {turn.chat_id}")])


async def notify(app: App, note: Note) -> None:
    for operator in list(app.service.access.operators):
        with logged():  # a bot can't write to someone who never opened it
            await app.bot.send_message(operator, f"⚠️ {locales.render(note, 'en')}")


async def _grant(turn: Turn, typed: str, role: Literal["allowed", "denied"]) -> list[int]:
    named = typed.replace(",", " ").split()
    if not named and turn.in_group:
        member = turn.quoted and turn.author(turn.quoted)
        named = [str(member if member and member != turn.app.bot.id else turn.chat_id)]
    if not named or not all(re.fullmatch(r"-?[0-9]{1,17}", name) for name in named):
        raise StarlingError("Add the number that I told that user or group, such as /allow 12345.")
    for name in named:
        await turn.service.access.grant(int(name), role)
    return list(map(int, named))
