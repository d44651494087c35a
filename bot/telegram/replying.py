"""Brings a reply in Telegram into line with what is stored about it."""

import zlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.errors import ExpiredError
from bot.records import Offer
from bot.telegram import markup, views
from bot.telegram.inbox import insist
from bot.telegram.store import replies
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Keyboard, Turn
from bot.telegram.views import Board


def digest(*content: object) -> int:
    return zlib.crc32(repr(content).encode())


async def present(turn: Turn, board: Board, *, revive: bool = True) -> None:
    blocks, keyboard = views.view(turn, board)
    board.reply.offers = [offer.id for offer in board.offers]
    await place(turn, board.reply, blocks, keyboard, revive=revive)


async def place(
    turn: Turn,
    reply: Reply,
    blocks: Sequence[markup.Text],
    keyboard: Keyboard = (),
    *,
    revive: bool = True,
) -> None:
    """Edits, sends and deletes messages as needed. `revive` sends again what the user deleted."""
    parts = markup.messages(*blocks)
    # The last messages are kept: they have the buttons, so the user is looking at them.
    surplus = max(0, len(reply.parts) - len(parts))
    unwanted, kept = reply.parts[:surplus], reply.parts[surplus:]
    placed = []
    for i, html in enumerate(parts):
        buttons = keyboard if i == len(parts) - 1 else ()
        if i < len(kept) and (await turn.edit(kept[i], html, buttons) or not revive):
            placed.append(kept[i])
        else:
            placed.append(await turn.send(html, buttons, None if i else reply.message))
    reply.parts = placed
    # Insisting here, rather than on the whole update, keeps the reply from going out twice.
    await insist(lambda: turn.database.write(replies.save, turn.chat.id, reply))
    for message in unwanted:
        await turn.delete(message)


async def holding(turn: Turn, offer: Offer) -> Reply:
    if offer.message is None:
        raise ExpiredError
    stored = await turn.database.read(replies.get, turn.chat.id, offer.message)
    return stored or Reply(offer.message, offer.user)


@asynccontextmanager
async def changing(turn: Turn, offer: Offer) -> AsyncIterator[Board]:
    """The board that the offer belongs to, shown afresh after the caller's change."""
    async with turn.app.lock(turn.chat.id, offer.message):
        # The message may have been edited while this waited, which withdraws its offers.
        await turn.service.offers.get(turn.chat, offer.id)
        reply = await holding(turn, offer)
        if turn.query and turn.message and turn.message.id not in reply.parts:
            # An older reply to the same message, or one that a crash left unrecorded.
            reply.parts, reply.offers = [turn.message.id], []
        shown = [await turn.service.offers.get(turn.chat, other) for other in reply.offers]
        board = Board(reply, shown or [offer])
        yield board
        board.picks = await turn.service.picks.for_message(turn.chat, board.offers[0])
        await present(turn, board)
