"""Imports a file that is sent to the bot, as phrases or as glossary terms."""

import re
from typing import NamedTuple

from telegram import Message

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Pair
from bot.telegram import permissions
from bot.telegram.delivery import files
from bot.telegram.handlers import languages
from bot.telegram.turn import Turn
from bot.text import language_choice

_SUFFIXES = (".tmx", ".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xls", ".jsonl", ".sqlite", ".gz")
# Any name after the word "encoding", or a well-known one such as `koi8-r` by itself.
_ENCODING = re.compile(
    r"encoding[=: ]*(?P<labelled>\S+)|\b(?P<bare>(?:utf|cp|windows|iso|koi)-?\d\S*)", re.IGNORECASE
)
_GLOSSARY = re.compile(r"\bglossary\b", re.IGNORECASE)


class CaptionOptions(NamedTuple):
    """What a file's caption says about how to import it."""

    glossary: bool
    pair: Pair | None = None
    encoding: str | None = None


async def command(turn: Turn, arguments: str) -> None:
    """Imports the file that /import is the caption of, or replies to. Without one, it says how."""
    if message := message_with_file(turn):
        await _import(turn, message, _parse_caption(arguments))
    else:
        await turn.say(
            Note(
                "Send a TMX, CSV, TSV or xlsx file, or one of my exports, with the caption "
                "/import. For a table without a header, name its languages: /import en de. For "
                "terms, use the caption /glossary."
            )
        )


async def receive_file(turn: Turn, message: Message) -> None:
    """Imports a file that came without a command."""
    caption = message.caption or ""
    try:
        options = _parse_caption(caption)
    except StarlingError:  # the caption is just a remark
        options = CaptionOptions(glossary=bool(_GLOSSARY.search(caption)))
    await _import(turn, message, options)


def has_importable_file(message: Message) -> bool:
    """Whether the message's file is to be imported even without a command."""
    if message.forward_origin and message.caption:
        return False  # it was forwarded to have the caption translated
    name = message.document.file_name if message.document else None
    return (name or "").lower().endswith(_SUFFIXES)


def message_with_file(turn: Turn) -> Message | None:
    """Returns the user's message if it has a file, or else the one it replies to if that has."""
    for message in (turn.message, turn.replied_to):
        if message and message.document:
            return message
    return None


def _parse_caption(caption: str) -> CaptionOptions:
    encoding = None
    if match := _ENCODING.search(caption):
        encoding = match["labelled"] or match["bare"]
    remainder = _GLOSSARY.sub("", _ENCODING.sub("", caption))
    tags = language_choice.parse_list(remainder)
    if len(tags) not in (0, 2):
        raise StarlingError("Name two languages, such as /import en de.")
    pair = Pair(*tags) if tags else None
    return CaptionOptions(bool(_GLOSSARY.search(caption)), pair, encoding)


async def _import(turn: Turn, message: Message, options: CaptionOptions) -> None:
    assert message.document
    await permissions.require_admin(turn)
    await languages.store_default(turn)
    async with files.download(message.document, turn.service.settings) as path:
        report = await turn.service.importer.import_file(
            turn.chat,
            path,
            name=message.document.file_name,
            user=turn.user,
            pair=options.pair,
            encoding=options.encoding,
            glossary=options.glossary,
        )
    await turn.say("\n".join(map(turn.localise, report.notes())))
