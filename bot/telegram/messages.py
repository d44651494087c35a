"""Decides what to do with each kind of message that is no command."""

from dataclasses import replace

from telegram import Message

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram import conversation, importing, languages, rewording, voice
from bot.telegram.turn import Turn
from bot.text.language_choice import split_target, target_named
from bot.text.languages import parse


async def receive(turn: Turn, message: Message) -> None:
    if await rewording.take(turn, message) or turn.opted_out:
        return
    if message.edit_date:
        if not (message.voice or message.video_note):
            await conversation.answer(turn, message, await _text(turn, message))
    elif not turn.in_group and importing.is_corpus(message):
        await importing.receive(turn, message)
    elif turn.chat.preferences.automatic or not turn.in_group:
        text, album = await _text(turn, message), message.media_group_id
        # Some apps repeat an album's caption on each photo.
        if not (album and text) or turn.app.first_time("album", album, hash(text)):
            await conversation.answer(turn, message, text)
        if message.effective_attachment and not (text or album or turn.in_group):
            await turn.say(Note("Send text or a voice note to translate, or a file to import."))


async def translate(turn: Turn, typed: str) -> None:
    """/tr in reply to a message, /tr fr in reply, /tr text, or /tr fr text."""
    assert turn.message
    quoted = turn.quoted
    source, target = turn.message, target_named(typed) if quoted else None
    if quoted and (target or not typed):
        await turn.require_consent(turn.author(quoted))
        source, text = quoted, await _text(turn, quoted)
    else:
        target, text = split_target(typed, languages.current(turn))
    if not text:
        raise StarlingError("Reply to a message with /tr, or write: /tr fr Good morning")
    await conversation.answer(turn, source, text, target, command=turn.message.id)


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
