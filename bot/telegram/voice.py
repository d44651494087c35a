"""Voice notes and video notes."""

from datetime import timedelta

from telegram import VideoNote, Voice

from bot.errors import StarlingError
from bot.telegram import files
from bot.telegram.turn import Turn


async def transcribe(turn: Turn, note: Voice | VideoNote) -> str:
    """Empty for what a group isn't to be bothered about."""
    transcriber = turn.service.transcriber
    length = note.duration
    try:
        transcriber.admit(length.total_seconds() if isinstance(length, timedelta) else length)
        async with files.downloaded(turn, note) as path:
            return await transcriber.transcribe(path, turn.chat.preferences.languages)
    except StarlingError as error:
        asked = turn.message and turn.message.text
        if asked or not turn.in_group or turn.app.first_time(error.note.template, turn.chat.id):
            raise
        return ""
