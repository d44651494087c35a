"""Sends or changes the reply to a message, and keeps its stored record in step."""

import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.errors import ExpiredError, StorageError
from bot.records import Offer
from bot.telegram.delivery import rendering, splitting
from bot.telegram.delivery.rendering import ReplyContent, View
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Turn


def digest(*content: object) -> int:
    """Returns a checksum of a message's content, to tell whether an edit has changed it."""
    return zlib.crc32(repr(content).encode())


async def for_offer(turn: Turn, offer: Offer) -> Reply:
    """Returns the reply to the offer's message, or an empty one if none is stored."""
    if offer.message is None:
        raise ExpiredError
    return await turn.app.replies.get(turn.chat, offer.message) or Reply(offer.message, offer.user)


@asynccontextmanager
async def locked(turn: Turn, offer: Offer) -> AsyncIterator[ReplyContent]:
    """Locks the reply that shows the offer, and yields its content to be changed and sent."""
    async with turn.app.reply_lock(turn.chat, offer.message):
        # This raises if the message was edited during the wait, which withdraws its offers.
        await turn.service.offers.get(turn.chat, offer.id)
        reply = await for_offer(turn, offer)
        if turn.tap and turn.message and turn.message.id not in reply.parts:
            # The tap is on an older reply to the same message, or one that a crash left unrecorded.
            reply.parts = [turn.message.id]
            reply.offers = []
        offers = [await turn.service.offers.get(turn.chat, shown) for shown in reply.offers]
        yield ReplyContent(reply, offers or [offer])


@asynccontextmanager
async def placeholder_if_unwritable(turn: Turn, reply: Reply) -> AsyncIterator[None]:
    """Where the bot could not write last time, starts the reply with a placeholder.

    If Telegram refuses that too, its error is raised before the block has paid any engine.
    """
    if not turn.destination.is_writable:
        reply.parts = [await turn.destination.send("⏳", reply_to=reply.message)]
    try:
        yield
    except Exception:
        for placeholder in reply.parts:
            await turn.destination.delete(placeholder)
        raise


async def send_with_picks(turn: Turn, content: ReplyContent) -> None:
    """Sends the content together with the picks that its message has now."""
    content.picks = await turn.service.picks.for_message(turn.chat, content.offers[0])
    await send(turn, content)


async def send(turn: Turn, content: ReplyContent, *, resend_deleted: bool = True) -> None:
    """Renders the content, and sends it in place of whatever the reply showed before."""
    content.reply.offers = [offer.id for offer in content.offers]
    view = rendering.render(turn, content)
    await send_view(turn, content.reply, view, resend_deleted=resend_deleted)


async def send_view(turn: Turn, reply: Reply, view: View, *, resend_deleted: bool = True) -> None:
    """Edits, sends and deletes messages until the reply shows the view, and stores the reply.

    With `resend_deleted`, a message that the user has deleted is replaced by a new one.
    """
    destination = turn.destination
    texts = splitting.to_messages(*view.paragraphs)
    # If fewer messages are needed, the last ones stay: the user is looking at their buttons.
    surplus_count = max(0, len(reply.parts) - len(texts))
    surplus = reply.parts[:surplus_count]
    reusable = reply.parts[surplus_count:]

    parts = []
    for index, html in enumerate(texts):
        keyboard = view.keyboard if index == len(texts) - 1 else ()
        if index < len(reusable):
            still_exists = await destination.edit(reusable[index], html, keyboard)
            if still_exists or not resend_deleted:
                parts.append(reusable[index])
                continue
        reply_to = reply.message if index == 0 else None
        parts.append(await destination.send(html, keyboard, reply_to))
    reply.parts = parts

    # If the error were raised, the whole update would be retried and the reply sent twice.
    with suppress(StorageError):
        await turn.app.storage_faults.retry(turn.app.replies.save, turn.chat, reply)
    for message in surplus:
        await destination.delete(message)
