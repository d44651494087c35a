"""Turns voice notes and video notes into text."""

from telegram import Message, VideoNote, Voice

from bot.errors import StarlingError
from bot.telegram.delivery import files
from bot.telegram.delivery.pacing import in_seconds
from bot.telegram.turn import Turn


def recording_in(message: Message) -> Voice | VideoNote | None:
    return message.voice or message.video_note


async def transcribe(turn: Turn, recording: Voice | VideoNote) -> str:
    """Returns what is said in the recording.

    A group that didn't ask with /tr is not shown the same error again and again. When the error
    is withheld, this returns an empty string.
    """
    transcriber = turn.service.transcriber
    try:
        transcriber.check_length(in_seconds(recording.duration))
        async with files.download(recording, turn.service.settings) as path:
            return await transcriber.transcribe(path, turn.chat.preferences.languages)
    except StarlingError as error:
        asked_with_tr = turn.message and turn.message.text
        quiet = turn.in_group and not asked_with_tr
        if quiet and not turn.app.throttle.allow(error.note.template, turn.chat.id):
            return ""
        raise
