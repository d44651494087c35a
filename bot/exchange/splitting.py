"""Fits an export under a limit on file size, by gzipping it and then splitting it."""

import gzip
import math
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from bot.errors import FileWriteError, StarlingError
from bot.exchange.writing import Contents, Export
from bot.storage.connections import connect
from bot.storage.database import Connection

GZIP_LEVEL = 5
# Parts differ in size, so a few more are made than the total calls for.
SPLIT_MARGIN = 1.1


def write_within_limit(export: Export, stem: Path, limit_bytes: int) -> Generator[Path, None, None]:
    """Writes files whose paths start with `stem`, and yields them. Each can be imported alone."""
    with connect(export.database) as db:
        if contents := export.contents(db):
            try:
                yield from _FileWriter(db, export, stem, limit_bytes).write(contents)
            except OSError as error:
                raise FileWriteError(error) from None


@dataclass(frozen=True, slots=True)
class _FileWriter:
    """Tries one form of an export after another, and deletes the files that are too large."""

    db: Connection
    export: Export
    stem: Path
    limit_bytes: int

    def write(self, contents: Contents) -> Iterator[Path]:
        """Yields one plain file if it fits, else one gzip file, else several numbered ones."""
        suffix = self.export.format.suffix
        plain = Path(f"{self.stem}{suffix}")
        if self._write_plain(contents, plain):
            yield plain
            return
        plain.unlink()
        parts = list(self._write_gzipped(contents))
        for number, part in enumerate(parts, 1):
            numbering = f"_{number}-of-{len(parts)}" if len(parts) > 1 else ""
            yield part.replace(f"{self.stem}{numbering}{suffix}.gz")

    def _write_plain(self, contents: Contents, path: Path) -> bool:
        """Writes until the file is complete or over the limit, and returns whether it fits."""
        with path.open("wb") as file, self._encoded(contents) as blocks:
            for block in blocks:
                file.write(block)
                if file.tell() > self.limit_bytes:
                    return False
        return True

    def _write_gzipped(self, contents: Contents) -> Iterator[Path]:
        """Yields gzip files under temporary names, splitting the phrases until each file fits."""
        path = Path(f"{self.stem}.{uuid4()}")
        with (
            path.open("wb") as file,
            gzip.GzipFile(filename="", mode="wb", compresslevel=GZIP_LEVEL, fileobj=file) as packed,
            self._encoded(contents) as blocks,
        ):
            packed.writelines(blocks)
        size = path.stat().st_size
        if size <= self.limit_bytes:
            yield path
            return
        path.unlink()
        if len(contents) == 1:
            raise StarlingError("One phrase alone is too large to send.")
        parts = math.ceil(SPLIT_MARGIN * size / self.limit_bytes)
        phrases_per_part = math.ceil(len(contents) / parts)
        for start in range(0, len(contents), phrases_per_part):
            yield from self._write_gzipped(contents.part(start, start + phrases_per_part))

    def _encoded(self, contents: Contents) -> closing[Generator[bytes, None, None]]:
        batches = self.export.batches(self.db, contents)
        return closing(self.export.format.write(batches))
