"""Decides what to do with each kind of message that is no command."""

from dataclasses import replace

from telegram import Message

from bot.chat import conversation, importing, languages, rewording, voice
from bot.chat.turn import Turn
from bot.corpus import grants
from bot.notes import Note, StarlingError
from bot.text.languages import parse


async def receive(turn: Turn, message: Message) -> None:
    if await rewording.take(turn, message):
        return
    if turn.in_group and (turn.opted_out or not turn.chat.preferences.automatic):
        return
    if not turn.in_group and importing.is_corpus(message):
        if not message.edit_date:
            await importing.receive(turn, message)
    elif text := await _text(turn, message):
        # Some apps repeat an album's caption on each photo.
        album = message.media_group_id
        if not album or message.edit_date or turn.app.first_time("album", album, hash(text)):
            await conversation.answer(turn, message, text)
    elif not turn.in_group and message.effective_attachment and not message.media_group_id:
        await turn.say(Note("Send text or a voice note to translate, or a file to import."))


async def translate(turn: Turn, typed: str) -> None:
    """/tr in reply to a message, /tr fr in reply, /tr text, or /tr fr text."""
    assert turn.message
    quoted = turn.message.reply_to_message
    if quoted and quoted.forum_topic_created:
        quoted = None  # Telegram makes every message in a topic a reply to its first
    target, text = _split_target(typed, alone=quoted is not None)
    if text:
        await conversation.answer(turn, turn.message, text, target=target, asked=True)
        return
    if quoted and await _opted_out(turn, quoted):
        raise StarlingError("That member has opted out of translation.")
    if not quoted or not (text := await _text(turn, quoted)):
        raise StarlingError("Reply to a message with /tr, or write: /tr fr Good morning")
    await conversation.answer(turn, quoted, text, target=target, asked=True)


async def first_language(turn: Turn, tag: str) -> None:
    """The answer to a new chat's question. The message that raised it is translated now."""
    await languages.settle(turn, [parse(tag)])
    await turn.acknowledge()
    await turn.show(languages.summary(turn))
    waiting = turn.message and turn.message.reply_to_message
    if waiting and not turn.in_group and not (waiting.text or "").startswith("/"):
        await receive(replace(turn, message=waiting, query=None), waiting)


async def _text(turn: Turn, message: Message) -> str:
    if note := message.voice or message.video_note:
        return await voice.transcribe(turn, note)
    return (message.text or message.caption or "").strip()


async def _opted_out(turn: Turn, message: Message) -> bool:
    author = message.from_user
    if not author or author.id == turn.sender:
        return False
    return await turn.database.read(grants.opted_out, turn.chat_id, author.id)


def _split_target(typed: str, alone: bool) -> tuple[str | None, str]:
    """`alone` says whether a language with no text after it makes sense."""
    first, *rest = typed.split(maxsplit=1) or [""]
    # Most three-letter words are some language's code, and so are "Hi", "It" and "No".
    plausible = len(first) != 3 and (first.islower() or first.isupper() or len(first) > 3)
    if first and ((rest and plausible) or (alone and not rest)):
        try:
            return parse(first), "".join(rest)
        except StarlingError:
            pass
    return None, typed
