"""/export and /corpora. A file goes only to a private chat, and only after a fresh check."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Chat
from bot.service import FORMATS, Exporter, Selection
from bot.telegram import files
from bot.telegram.markup import code
from bot.telegram.turn import Turn, grid

LINK = "export_"
ASK = "ask"  # in place of a format
CHATS_LISTED = 100
_LABELS = {"tmx": "TMX", "csv": "CSV", "jsonl": "JSON Lines", "anki": "Anki", "sqlite": "SQLite"}
_ZIP_ENTRY_BYTES = 1000  # room for a member's headers


async def command(turn: Turn, typed: str) -> None:
    """/export [chat id | all] [format] [languages] [dates]"""
    words = typed.split()
    other = None
    if words and await _names_chats(turn, words[0]):
        if turn.in_group or not turn.is_operator:
            raise StarlingError("Only the bot's operator can export other chats, in private.")
        other = words.pop(0)
    format, selection = _parse(words)
    if other == "all":
        await _send_all(turn, format or "csv", selection)
    elif other:
        await _send(turn, other, format or "csv", selection)
    elif turn.in_group:
        await turn.require_admin()
        start = LINK + "_".join([turn.chat.name, format or ASK, *_words(selection)])
        url = f"https://t.me/{turn.app.bot.username}?start={start}"
        button = {"text": turn.tell(Note("Get the file")), "url": url}
        await turn.say(Note("I send the file to admins in private."), keyboard=[[button]])
    else:
        await _offer(turn, turn.chat.name, format, selection)


async def follow_link(turn: Turn, start: str) -> None:
    name, _, words = start.removeprefix(LINK).partition("_")
    await tapped(turn, name, words)


async def tapped(turn: Turn, name: str, words: str) -> None:
    if turn.in_group or not re.fullmatch(r"-?[0-9]{1,17}", name):
        raise ExpiredError
    permission = await turn.service.access.permission(int(name), turn.sender)
    if not (permission.allowed and await turn.is_admin(int(name))):
        raise StarlingError("Only the group's admins can do that.")
    await turn.acknowledge()
    await _offer(turn, name, *_parse([word for word in words.split("_") if word != ASK]))


async def corpora(turn: Turn, _: str) -> None:
    if turn.in_group:
        raise StarlingError("Only the bot's operator can export other chats, in private.")
    found = await turn.service.corpora.sizes()
    total = Note(
        "Chats with phrases: {chats}. Phrases: {phrases}.",
        chats=len(found),
        phrases=sum(size for _, size in found),
    )
    lines = [
        piece
        for chat, size in found[:CHATS_LISTED]
        for piece in ("\n", code(chat.name), f" {chat.title} · {size}")
    ]
    hint = Note("Send /export with a chat's id, or /export all.")
    await turn.say([turn.tell(total), *lines, "\n…" * (len(found) > CHATS_LISTED)], hint)


async def _names_chats(turn: Turn, word: str) -> bool:
    if word == "all" or re.fullmatch(r"-?[0-9]+", word):
        return True
    # Chats made on the command line can have any name.
    return turn.is_operator and not _format(word) and bool(await turn.service.chats.find(word))


def _format(word: str) -> str | None:
    try:
        return Exporter.format_named(word)
    except StarlingError:
        return None


def _parse(words: Sequence[str]) -> tuple[str | None, Selection]:
    format = next(filter(None, map(_format, words)), None)
    try:
        return format, Selection.parse(word for word in words if not _format(word))
    except StarlingError as error:
        if not format and error.note.values.get("name") == words[0]:
            Exporter.format_named(words[0])  # more likely meant as a format than as a language
        raise


def _words(selection: Selection) -> list[str]:
    days = [f"{day:%Y%m%d}" for day in (selection.since, selection.until) if day]
    return [*(selection.languages or ()), *days]


async def _offer(turn: Turn, name: str, format: str | None, selection: Selection) -> None:
    if format:
        await _send(turn, name, format, selection)
        return
    buttons = [
        turn.button(_LABELS[key], "export", name, "_".join([key, *_words(selection)]))
        for key in FORMATS
    ]
    question = Note("Which format? CSV opens in Excel; JSON Lines is a full backup.")
    await turn.say(question, keyboard=grid(buttons, 3))


async def _send(turn: Turn, name: str, format: str, selection: Selection) -> None:
    chat = await turn.service.chats.find(name)
    await _deliver(turn, [chat] if chat else [], format, selection)


async def _send_all(turn: Turn, format: str, selection: Selection) -> None:
    everyone = [chat for chat, _ in await turn.service.corpora.sizes()]
    await _deliver(turn, everyone, format, selection)


async def _deliver(turn: Turn, wanted: list[Chat], format: str, selection: Selection) -> None:
    limit = files.UPLOAD_BYTES - _ZIP_ENTRY_BYTES
    with files.scratch(turn.service.settings) as folder:
        paths = []
        for chat in wanted:
            own = folder / str(chat.id)
            own.mkdir()
            paths += await turn.service.exporter.write_files(chat, format, own, selection, limit)
        if not paths:
            raise StarlingError("There are no such phrases to export. Tap Use to save some.")
        if len(wanted) > 1:
            paths = await asyncio.to_thread(lambda: list(_archives(paths, folder)))
        for path in paths:
            await files.upload(turn, path)


def _archives(paths: list[Path], folder: Path) -> Iterator[Path]:
    """One message for each chat would take hours."""
    left, number = paths[::-1], 0
    while left:
        number += 1
        path, room = folder / f"starling_all_{number}.zip", files.UPLOAD_BYTES
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            while left and left[-1].stat().st_size + _ZIP_ENTRY_BYTES <= room:
                archive.write(member := left.pop(), member.relative_to(folder))
                room -= archive.filelist[-1].compress_size + _ZIP_ENTRY_BYTES
        yield path
