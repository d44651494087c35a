"""Exports a chat's corpus to a stream, or to files that are small enough to upload."""

import asyncio
import re
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

from bot.errors import StarlingError
from bot.exchange import splitting, writing
from bot.exchange.formats.registry import EXPORT_FORMATS
from bot.exchange.selection import Selection
from bot.memory.store import exports
from bot.records import Chat
from bot.storage import workers
from bot.storage.database import Database

# Exporting more phrases takes longer than starting a process.
PHRASES_WORTH_A_PROCESS = 2000

_TITLE_WORDS_IN_NAME = 6
_MAX_NAME_PART_CHARACTERS = 40


class Exporter:
    """Writes a chat's corpus in one of the export formats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @staticmethod
    def format_named(name: str) -> str:
        """Returns the key in `EXPORT_FORMATS` for a format's name or suffix, as a user typed it."""
        typed = name.casefold().lstrip(".")
        for key, format in EXPORT_FORMATS.items():
            if typed == key or f".{typed}" == format.suffix:
                return key
        raise StarlingError(
            "I don't know the format “{name}”. Choose from {formats}.",
            name=name[:40],
            formats=", ".join(EXPORT_FORMATS),
        )

    async def write(
        self,
        chat: Chat,
        format: str,
        out: BinaryIO,
        selection: Selection,
        progress: workers.Progress | None = None,
    ) -> int:
        """Writes to `out`, which may be a pipe, and returns the number of phrases."""
        job = partial(writing.blocks, self._export(chat, format, selection))
        written = 0
        async with workers.stream(job, in_process=await self._is_large(chat)) as blocks:
            async for block in blocks:
                await asyncio.to_thread(out.write, block.data)
                written = block.phrases_written
                if progress and block.phrases_in_all:
                    progress(written / block.phrases_in_all)
        return written

    async def write_files(
        self, chat: Chat, format: str, folder: Path, selection: Selection, limit_bytes: int
    ) -> list[Path]:
        """Writes files of at most `limit_bytes` and returns them: none, if nothing is selected."""
        export = self._export(chat, format, selection)
        stem = folder / _file_stem(chat, selection)
        job = partial(splitting.write_within_limit, export, stem, limit_bytes)
        async with workers.stream(job, in_process=await self._is_large(chat)) as paths:
            return [path async for path in paths]

    def _export(self, chat: Chat, format: str, selection: Selection) -> writing.Export:
        chosen = EXPORT_FORMATS[self.format_named(format)]
        return writing.Export(self._database.path, chat.id, chosen, selection)

    async def _is_large(self, chat: Chat) -> bool:
        return await self._database.read(exports.has_more_than, chat.id, PHRASES_WORTH_A_PROCESS)


def _file_stem(chat: Chat, selection: Selection) -> str:
    """Returns a file name without its suffix, such as `starling_My-team_1001_de_2026-01-31`."""
    title_words = re.findall(r"\w+", chat.title)[:_TITLE_WORDS_IN_NAME]
    title = "-".join(title_words)[:_MAX_NAME_PART_CHARACTERS]
    name = re.sub(r"\W", "", chat.name)[:_MAX_NAME_PART_CHARACTERS]
    today = datetime.now(UTC).date().isoformat()
    parts = ["starling", title, name, *(selection.languages or ()), today]
    return "_".join(part for part in parts if part)
