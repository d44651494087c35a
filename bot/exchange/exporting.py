"""A chat's corpus as a file."""

import asyncio
import gzip
import math
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bot.errors import FileWriteError, StarlingError
from bot.exchange.formats import anki, jsonl, tables, tmx
from bot.exchange.formats.reading import locate, places
from bot.memory.store import exports
from bot.records import Chat, Pair, Phrase
from bot.storage import workers
from bot.storage.connections import connect
from bot.storage.database import Connection, Database
from bot.text import languages

_QUICK_PHRASES = 2000
_DAY_SECONDS = 24 * 3600


class Format(NamedTuple):
    suffix: str
    write: Callable[[Iterable[list[Phrase]]], Generator[bytes, None, None]]


FORMATS = {
    "tmx": Format(".tmx", tmx.write),
    "csv": Format(".csv", tables.write),
    "jsonl": Format(".jsonl", jsonl.write_lines),
    "anki": Format(".tsv", anki.write),
    "sqlite": Format(".sqlite", jsonl.write_database),
}


@dataclass(frozen=True, slots=True)
class Selection:
    """Phrases in one language or between two, either way round. Both days count, in UTC."""

    languages: tuple[str, ...] | None = None
    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise StarlingError("The first date is later than the second.")

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Selection":
        """From words such as `en de 2026-01-01 2026-02-01`, all optional."""
        parts = re.findall(r"[^\s,>→]+", " ".join(words).replace("->", " "))
        days = [cls.parse_day(part) for part in parts if part[0].isdigit()]
        tags = tuple(languages.parse(part) for part in parts if not part[0].isdigit())
        if len(days) > 2 or len(tags) > 2:
            raise StarlingError("Give two languages and two dates at most.")
        return cls(tags or None, *days)

    @staticmethod
    def parse_day(text: str) -> date:
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise StarlingError(
                "“{text}” is not a date such as 2026-01-31.", text=text[:40]
            ) from None

    def covers(self, pair: Pair) -> bool:
        wanted = self.languages or ()
        if len(wanted) == 2:
            return locate(Pair(*wanted), pair) is not None
        return all(places(tag, pair) for tag in wanted)


class Exporter:
    """Writes a chat's corpus in one of the export formats."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @staticmethod
    def format_named(name: str) -> str:
        """The key in `FORMATS` for what a user typed."""
        typed = name.casefold().lstrip(".")
        for key, known in FORMATS.items():
            if typed in (key, known.suffix[1:]):
                return key
        raise StarlingError(
            "I don't know the format “{name}”. Choose from {formats}.",
            name=name[:40],
            formats=", ".join(FORMATS),
        )

    async def write(
        self,
        chat: Chat,
        format: str,
        out: BinaryIO,
        selection: Selection = Selection(),
        progress: workers.Progress | None = None,
    ) -> int:
        """Writes to `out`, which may be a pipe, and says how many phrases that was."""
        work = partial(
            _chunks, self._database.path, chat.id, FORMATS[self.format_named(format)], selection
        )
        written = 0
        async with workers.stream(work, in_process=await _is_long(self._database, chat)) as chunks:
            async for chunk, written, total in chunks:
                await asyncio.to_thread(out.write, chunk)
                if progress and total:
                    progress(written / total)
        return written

    async def write_files(
        self,
        chat: Chat,
        format: str,
        folder: Path,
        selection: Selection,
        limit_bytes: int,
    ) -> list[Path]:
        """Writes one plain file if it fits the limit, else a gzip file, else several whole ones."""
        label = "-".join(re.findall(r"\w+", chat.title)[:6])[:40]
        number = re.sub(r"\W", "", chat.name)[:40]
        stem = "_".join(filter(None, ["starling", label, number, *(selection.languages or ())]))
        stem += f"_{datetime.now(UTC):%Y-%m-%d}"
        chosen = FORMATS[self.format_named(format)]
        work = partial(
            _files, self._database.path, chat.id, chosen, selection, folder / stem, limit_bytes
        )
        async with workers.stream(work, in_process=await _is_long(self._database, chat)) as paths:
            return [path async for path in paths]


async def _is_long(database: Database, chat: Chat) -> bool:
    return await database.read(exports.has_more_than, chat.id, _QUICK_PHRASES)


def _selected(db: Connection, chat: int, selection: Selection) -> Sequence[int]:
    def midnight(day: date) -> float:
        return datetime.combine(day, time(), UTC).timestamp()

    return exports.ids(
        db,
        chat,
        list(filter(selection.covers, exports.pairs(db, chat))) if selection.languages else None,
        midnight(selection.since or date.min),
        midnight(selection.until or date.max) + _DAY_SECONDS,
    )


def _chunks(
    database: Path, chat: int, format: Format, selection: Selection
) -> Generator[tuple[bytes, int, int], None, None]:
    """Each piece of the file, with the number of phrases so far and in all."""
    written = 0

    def counted(batches: Iterable[list[Phrase]]) -> Iterator[list[Phrase]]:
        nonlocal written
        for batch in batches:
            written += len(batch)
            yield batch

    with connect(database) as db:
        ids = _selected(db, chat, selection)
        for chunk in format.write(counted(exports.batches(db, chat, ids))):
            yield chunk, written, len(ids)


def _files(
    database: Path, chat: int, format: Format, selection: Selection, stem: Path, limit: int
) -> Generator[Path, None, None]:
    def write(ids: Sequence[int], path: Path, packed: bool) -> int:
        """Gives the file's size. A file past the limit is not kept."""
        with (
            path.open("wb") as file,
            gzip.GzipFile("", "wb", 5, file) if packed else nullcontext(file) as out,
            closing(format.write(exports.batches(db, chat, ids))) as chunks,
        ):
            for chunk in chunks:
                out.write(chunk)
                if not packed and file.tell() > limit:
                    break
        if (size := path.stat().st_size) > limit:
            path.unlink()
        return size

    def pack(ids: Sequence[int]) -> Iterator[Path]:
        path = Path(f"{stem}.{ids[0]}")
        if (size := write(ids, path, packed=True)) <= limit:
            yield path
        elif len(ids) == 1:
            raise StarlingError("One phrase alone is too large to send.")
        else:
            step = math.ceil(len(ids) / math.ceil(1.1 * size / limit))
            for start in range(0, len(ids), step):
                yield from pack(ids[start : start + step])

    with connect(database) as db:
        if not (ids := _selected(db, chat, selection)):
            return
        try:
            if write(ids, plain := Path(f"{stem}{format.suffix}"), packed=False) <= limit:
                yield plain
                return
            parts = list(pack(ids))
            for number, part in enumerate(parts, 1):
                which = f"_{number}-of-{len(parts)}" if len(parts) > 1 else ""
                yield part.replace(f"{stem}{which}{format.suffix}.gz")
        except OSError as error:
            raise FileWriteError(error) from None
