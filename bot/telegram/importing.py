"""Files that are sent to the bot, as phrases or as a glossary."""

import re
from contextlib import suppress
from typing import NamedTuple

from telegram import Message

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Pair
from bot.telegram import files, languages
from bot.telegram.turn import Turn
from bot.text.language_choice import typed as typed_languages

_SUFFIXES = (".tmx", ".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xls", ".jsonl", ".sqlite", ".gz")
_ENCODING = re.compile(r"(?:encoding[=: ]*)(\S+)|\b((?:utf|cp|windows|iso|koi)-?\d\S*)", re.I)
_GLOSSARY = re.compile(r"\bglossary\b", re.I)


class Options(NamedTuple):
    glossary: bool = False
    pair: Pair | None = None
    encoding: str | None = None


def is_corpus(message: Message) -> bool:
    """A forwarded file's caption is there to be translated."""
    name = (message.document and message.document.file_name) or ""
    return name.lower().endswith(_SUFFIXES) and not (message.forward_origin and message.caption)


async def receive(turn: Turn, message: Message) -> None:
    options = Options(glossary=bool(_GLOSSARY.search(message.caption or "")))
    with suppress(StarlingError):  # a caption may be just a remark
        options = _options(message.caption or "")
    await _import(turn, message, options)


async def command(turn: Turn, typed: str) -> None:
    """As a file's caption, or in reply to a file."""
    if message := with_file(turn):
        await _import(turn, message, _options(typed))
    else:
        await turn.say(
            Note(
                "Send a TMX, CSV, TSV or xlsx file, or one of my exports, with the caption "
                "/import. For a table without a header, name its languages: /import en de. For "
                "terms, use the caption /glossary."
            )
        )


def with_file(turn: Turn) -> Message | None:
    candidates = (turn.message, turn.message and turn.message.reply_to_message)
    return next((message for message in candidates if message and message.document), None)


def _options(caption: str) -> Options:
    encoding = _ENCODING.search(caption)
    named = typed_languages(_GLOSSARY.sub("", _ENCODING.sub("", caption)))
    if len(named) not in (0, 2):
        raise StarlingError("Name two languages, such as /import en de.")
    return Options(
        bool(_GLOSSARY.search(caption)),
        Pair(*named) if named else None,
        (encoding[1] or encoding[2]) if encoding else None,
    )


async def _import(turn: Turn, message: Message, options: Options) -> None:
    assert message.document
    await turn.require_admin()
    await languages.adopt_default(turn)
    async with files.downloaded(turn, message.document) as path:
        report = await turn.service.importer.import_file(
            turn.chat,
            path,
            name=message.document.file_name,
            user=turn.user,
            pair=options.pair,
            encoding=options.encoding,
            glossary=options.glossary,
        )
    await turn.say("\n".join(map(turn.tell, report.notes())))
