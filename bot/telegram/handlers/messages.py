"""Decides what to do with an ordinary message, and which text /tr refers to."""

from dataclasses import replace

from telegram import Message

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram import permissions
from bot.telegram.handlers import editing, importing, languages, translating, voice
from bot.telegram.turn import Turn
from bot.text import language_choice
from bot.text.languages import parse


async def receive(turn: Turn, message: Message) -> None:
    """Saves the message as a user's own wording, imports its file, or translates it."""
    if await editing.save_if_wording(turn, message):
        return
    if turn.opted_out:
        return
    if turn.edited:
        if not voice.recording_in(message):
            await translating.translate(turn, message, await _text_of(turn, message))
    elif not turn.in_group and importing.has_importable_file(message):
        await importing.receive_file(turn, message)
    elif not turn.in_group or turn.chat.preferences.automatic:
        await _translate_new(turn, message)


async def tr_command(turn: Turn, arguments: str) -> None:
    """Translates the message that `/tr` or `/tr fr` replies to, or the text in `/tr [fr] text`."""
    assert turn.message
    replied_to = turn.replied_to
    target = language_choice.parse_target(arguments) if replied_to else None
    if replied_to and (target or not arguments):
        await permissions.require_consent(turn, turn.author_of(replied_to))
        message = replied_to
        text = await _text_of(turn, replied_to)
    else:
        message = turn.message
        target, text = language_choice.split_target(arguments, languages.current(turn))
    if not text:
        raise StarlingError("Reply to a message with /tr, or write: /tr fr Good morning")
    await translating.translate(turn, message, text, target, command=turn.message.id)


async def set_first_language(turn: Turn, tag: str) -> None:
    """Sets the language that a new chat was asked for, and translates the message that waited."""
    await languages.change(turn, [parse(tag)])
    await turn.acknowledge()
    await turn.say_in_place(languages.summary(turn))
    waiting = turn.replied_to
    if waiting and not turn.in_group and not (waiting.text or "").startswith("/"):
        await receive(replace(turn, message=waiting, tap=None), waiting)


async def _translate_new(turn: Turn, message: Message) -> None:
    text = await _text_of(turn, message)
    album = message.media_group_id
    # Some apps repeat an album's caption on each of its photos.
    if album and text and not turn.app.throttle.allow("caption", album, hash(text)):
        return
    await translating.translate(turn, message, text)
    if message.effective_attachment and not (text or album or turn.in_group):
        await turn.say(Note("Send text or a voice note to translate, or a file to import."))


async def _text_of(turn: Turn, message: Message) -> str:
    """Returns the message's text, caption or transcript."""
    if recording := voice.recording_in(message):
        return await voice.transcribe(turn, recording)
    return (message.text or message.caption or "").strip()
