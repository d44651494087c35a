"""/export sends a corpus as a file. Files go only to private chats, after a fresh permission check.

In a group, the command gives a link that opens a private chat. That link and the buttons for the
formats carry the command's options, joined by underscores.
"""

import asyncio
import re
from collections.abc import Sequence

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Chat
from bot.service import EXPORT_FORMATS, Exporter, Selection
from bot.telegram import permissions
from bot.telegram.delivery import files
from bot.telegram.delivery.buttons import grid, link_button
from bot.telegram.handlers import operators
from bot.telegram.turn import Turn

LINK_PREFIX = "export_"
NO_FORMAT = "ask"  # stands in a link for a format that is still to be chosen
OPERATOR_DEFAULT_FORMAT = "csv"
FORMAT_LABELS = {
    "tmx": "TMX",
    "csv": "CSV",
    "jsonl": "JSON Lines",
    "anki": "Anki",
    "sqlite": "SQLite",
}


async def command(turn: Turn, arguments: str) -> None:
    """Handles `/export [chat id | all] [format] [languages] [dates]`."""
    words = arguments.split()
    if words and await _names_other_chats(turn, words[0]):
        await _export_for_operator(turn, words[0], words[1:])
    elif turn.in_group:
        await _send_link(turn, words)
    else:
        await _send_or_ask_for_format(turn, turn.chat.name, words)


async def follow_link(turn: Turn, start_parameter: str) -> None:
    """Handles the /start command that a group's export link sends in private."""
    chat_id, _, options = start_parameter.removeprefix(LINK_PREFIX).partition("_")
    await export_for_admin(turn, chat_id, options)


async def export_for_admin(turn: Turn, chat_id: str, options: str) -> None:
    """Exports the chat that a link or a button names, if the sender is its admin right now."""
    if turn.in_group or not operators.TELEGRAM_ID.fullmatch(chat_id):
        raise ExpiredError
    permission = await turn.service.access.permission(int(chat_id), turn.sender)
    if not (permission.allowed and await permissions.is_admin(turn, int(chat_id))):
        raise StarlingError("Only the group's admins can do that.")
    await turn.acknowledge()
    words = [word for word in options.split("_") if word != NO_FORMAT]
    await _send_or_ask_for_format(turn, chat_id, words)


async def _names_other_chats(turn: Turn, word: str) -> bool:
    if word == "all" or re.fullmatch(r"-?[0-9]+", word):
        return True
    # Chats that were made on the command line can have any name.
    if turn.is_operator and not _as_format(word):
        return await turn.service.chats.find(word) is not None
    return False


async def _export_for_operator(turn: Turn, chat_name: str, words: Sequence[str]) -> None:
    operators.require_operator_in_private(turn)
    file_format, selection = _parse_options(words)
    if chat_name == "all":
        chats = [chat for chat, _ in await turn.service.corpora.sizes()]
    else:
        chats = await _chats_named(turn, chat_name)
    await _send_files(turn, chats, file_format or OPERATOR_DEFAULT_FORMAT, selection)


async def _send_link(turn: Turn, words: Sequence[str]) -> None:
    file_format, selection = _parse_options(words)
    await permissions.require_admin(turn)
    options = _join_options(file_format or NO_FORMAT, selection)
    url = f"https://t.me/{turn.app.bot.username}?start={LINK_PREFIX}{turn.chat.name}_{options}"
    button = link_button(turn.localise(Note("Get the file")), url)
    await turn.say(Note("I send the file to admins in private."), keyboard=[[button]])


async def _send_or_ask_for_format(turn: Turn, chat_name: str, words: Sequence[str]) -> None:
    file_format, selection = _parse_options(words)
    if file_format:
        await _send_files(turn, await _chats_named(turn, chat_name), file_format, selection)
        return
    buttons = [
        turn.button(FORMAT_LABELS[name], "export", chat_name, _join_options(name, selection))
        for name in EXPORT_FORMATS
    ]
    question = Note("Which format? CSV opens in Excel; JSON Lines is a full backup.")
    await turn.say(question, keyboard=grid(buttons, width=3))


async def _chats_named(turn: Turn, name: str) -> list[Chat]:
    chat = await turn.service.chats.find(name)
    return [chat] if chat else []


async def _send_files(
    turn: Turn, chats: Sequence[Chat], file_format: str, selection: Selection
) -> None:
    with files.scratch_folder(turn.service.settings) as folder:
        paths = []
        for chat in chats:
            chat_folder = folder / str(chat.id)
            chat_folder.mkdir()
            paths += await turn.service.exporter.write_files(
                chat, file_format, chat_folder, selection, files.MAX_EXPORT_BYTES
            )
        if not paths:
            raise StarlingError("There are no such phrases to export. Tap Use to save some.")
        if len(chats) > 1:  # one message for each chat could take hours
            paths = await asyncio.to_thread(files.write_archives, paths, folder)
        for path in paths:
            await turn.destination.send_file(path)


def _parse_options(words: Sequence[str]) -> tuple[str | None, Selection]:
    """Returns the first format among the words, and the selection that the other words make."""
    formats = [file_format for file_format in map(_as_format, words) if file_format]
    try:
        selection = Selection.parse(word for word in words if not _as_format(word))
    except StarlingError as error:
        # An unknown first word was more likely meant as a format than as a language.
        if not formats and error.note.values.get("name") == words[0]:
            Exporter.format_named(words[0])  # raises the error that lists the formats
        raise
    return formats[0] if formats else None, selection


def _join_options(file_format: str, selection: Selection) -> str:
    days = [f"{day:%Y%m%d}" for day in (selection.since, selection.until) if day]
    return "_".join([file_format, *(selection.languages or ()), *days])


def _as_format(word: str) -> str | None:
    try:
        return Exporter.format_named(word)
    except StarlingError:
        return None
