"""Edit: the user's own wording, taken only from a reply to the prompt that asks for it."""

import time

from telegram import Message

from bot.errors import ExpiredError
from bot.notes import Note
from bot.records import OWNER, Offer
from bot.telegram import markup, replying, taps
from bot.telegram.store import replies
from bot.telegram.store.replies import Prompt, Reply
from bot.telegram.turn import Turn

PROMPT_SECONDS = 15 * 60


async def ask(turn: Turn, offer_id: str) -> None:
    offer = await taps.offered(turn, offer_id)
    await turn.acknowledge()
    await _withdraw(turn)
    # In a group, only the member who is mentioned has their keyboard opened.
    named = turn.user != OWNER
    mention = [markup.link(f"{turn.name}: ", f"tg://user?id={turn.sender}")] if named else []
    style = markup.spoiler if (await replying.holding(turn, offer)).spoiler else markup.code
    *first, last = markup.messages(
        [style(offer.rows[0].text)],
        [*mention, turn.tell(Note("Reply to this message with your own wording, or /cancel."))],
    )
    for html in first:
        await turn.send(html)
    hint = turn.tell(Note("Your wording"))
    sent = await turn.send(
        last, {"force_reply": True, "selective": turn.in_group, "input_field_placeholder": hint}
    )
    prompt = Prompt(sent, turn.user, offer.id, time.time())
    await turn.database.write(replies.add_prompt, turn.chat.id, prompt)


async def cancel(turn: Turn, _: str) -> None:
    await turn.say(Note("Cancelled.") if await _withdraw(turn) else Note("Nothing to cancel."))


async def take(turn: Turn, message: Message) -> bool:
    """Stores the message if it answers the sender's prompt; otherwise it is just a message."""
    if message.edit_date:
        return await _correct(turn, message)
    quoted = message.reply_to_message
    if not (message.text and quoted and quoted.from_user):
        return False
    if quoted.from_user.id != turn.app.bot.id:
        return False
    prompts = await turn.database.read(replies.prompts, turn.chat.id, turn.user)
    if not (prompt := next((p for p in prompts if p.message == quoted.id), None)):
        return False
    try:
        if time.time() - prompt.created > PROMPT_SECONDS:
            raise ExpiredError
        offer = await turn.service.offers.get(turn.chat, prompt.offer)
    except ExpiredError:
        await _withdraw(turn)
        await turn.say(Note("That prompt has expired, so nothing was saved. Tap Edit again."))
        return False
    await _store(turn, offer, message)
    await _withdraw(turn)
    return True


async def _correct(turn: Turn, message: Message) -> bool:
    """Editing the message that gave a wording changes that pick."""
    earlier = await turn.database.read(replies.get, turn.chat.id, message.id)
    if not (earlier and earlier.wording_for):
        return False
    if earlier.digest != replying.digest(message.text):
        await _store(turn, await turn.service.offers.get(turn.chat, earlier.wording_for), message)
    return True


async def _store(turn: Turn, offer: Offer, message: Message) -> None:
    await taps.choose(turn, offer, message.text or "")
    record = Reply(message.id, turn.user, replying.digest(message.text), wording_for=offer.id)
    await turn.database.write(replies.save, turn.chat.id, record)
    await turn.say(Note("Saved"))


async def _withdraw(turn: Turn) -> bool:
    prompts = await turn.database.read(replies.prompts, turn.chat.id, turn.user)
    for prompt in prompts:
        await turn.database.write(replies.remove_prompt, turn.chat.id, prompt.message)
        await turn.delete(prompt.message)
    return bool(prompts)
