"""The Edit button, which asks for the user's own wording and saves their reply as a pick."""

import time

from telegram import ForceReply, Message

from bot.errors import ExpiredError
from bot.notes import Note
from bot.records import OWNER, Offer
from bot.telegram.delivery import markup, replies, splitting
from bot.telegram.handlers import picks
from bot.telegram.store.prompts import Prompt
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Turn

PROMPT_SECONDS = 15 * 60


async def send_prompt(turn: Turn, offer_id: str) -> None:
    """Asks for the user's wording, and gives them the first row to copy and start from."""
    offer = await picks.get_offer(turn, offer_id)
    await turn.acknowledge()
    await _delete_prompts(turn)

    reply = await replies.for_offer(turn, offer)
    style = markup.spoiler if reply.spoiler else markup.code
    # In a group, Telegram opens the keyboard only for the member who is mentioned.
    mention = "" if turn.user == OWNER else markup.mention(f"{turn.sender_name}: ", turn.sender)
    instruction = turn.localise(Note("Reply to this message with your own wording, or /cancel."))
    *leading, last = splitting.to_messages([style(offer.rows[0].text)], [mention, instruction])
    for html in leading:
        await turn.destination.send(html)
    placeholder = turn.localise(Note("Your wording"))
    force_reply = ForceReply(selective=turn.in_group, input_field_placeholder=placeholder)
    message_id = await turn.destination.send(last, force_reply)
    await turn.app.prompts.add(turn.chat, Prompt(message_id, turn.user, offer.id, time.time()))


async def cancel_command(turn: Turn, _: str) -> None:
    had_prompt = await _delete_prompts(turn)
    await turn.say(Note("Cancelled.") if had_prompt else Note("Nothing to cancel."))


async def save_if_wording(turn: Turn, message: Message) -> bool:
    """Saves the message as a pick if it answers its sender's prompt. Returns whether it does."""
    if turn.edited:
        return await _save_if_corrected_wording(turn, message)
    prompt = await _prompt_answered_by(turn, message)
    if not prompt:
        return False
    try:
        if time.time() - prompt.created > PROMPT_SECONDS:
            raise ExpiredError
        offer = await turn.service.offers.get(turn.chat, prompt.offer)
    except ExpiredError:
        await _delete_prompts(turn)
        await turn.say(Note("That prompt has expired, so nothing was saved. Tap Edit again."))
        return False
    await _save_wording(turn, offer, message)
    await _delete_prompts(turn)
    return True


async def _prompt_answered_by(turn: Turn, message: Message) -> Prompt | None:
    replied_to = message.reply_to_message
    if not (message.text and replied_to and replied_to.from_user):
        return None
    if replied_to.from_user.id != turn.app.bot.id:
        return None
    prompts = await turn.app.prompts.for_user(turn.chat, turn.user)
    return next((prompt for prompt in prompts if prompt.message == replied_to.id), None)


async def _save_if_corrected_wording(turn: Turn, message: Message) -> bool:
    """Changes a pick if the edited message gave its wording. Returns whether it gave one."""
    earlier = await turn.app.replies.get(turn.chat, message.id)
    if not (earlier and earlier.wording_for):
        return False
    if earlier.digest != replies.digest(message.text):
        offer = await turn.service.offers.get(turn.chat, earlier.wording_for)
        await _save_wording(turn, offer, message)
    return True


async def _save_wording(turn: Turn, offer: Offer, message: Message) -> None:
    await picks.save_and_show(turn, offer, message.text or "")
    record = Reply(message.id, turn.user, replies.digest(message.text), wording_for=offer.id)
    await turn.app.replies.save(turn.chat, record)
    await turn.say(Note("Saved"))


async def _delete_prompts(turn: Turn) -> bool:
    """Deletes the sender's open prompts, in the chat too. Returns whether there were any."""
    prompts = await turn.app.prompts.for_user(turn.chat, turn.user)
    for prompt in prompts:
        await turn.app.prompts.delete(turn.chat, prompt.message)
        await turn.destination.delete(prompt.message)
    return bool(prompts)
