"""Tells a file's format from what it holds, whatever it is called."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, cast

from bot.errors import StarlingError
from bot.exchange.formats import anki, jsonl, tables, tmx, xlsx
from bot.exchange.formats.reading import MEGABYTE, Reading, check_size, unreadable
from bot.records import Phrase

MAX_BYTES = 1000 * MEGABYTE
# Text packs to a tenth or so. What packs far better is refused without unpacking it all.
MAX_PACKING = 100
ANY_PACKING_BYTES = 50 * MEGABYTE

Reader = Callable[[IO[bytes], Reading], Iterator[Phrase]]

_READERS: dict[bytes, Reader] = {
    rb"SQLite format 3": jsonl.read_database,
    rb"PK\x03\x04": xlsx.read,
    rb"<(\?xml|!DOCTYPE|!--|tmx)": tmx.read,
    rb'\{\s*"': jsonl.read_lines,
    rb"#separator:": anki.read,
}
_FOREIGN = re.compile(rb"%PDF|\xd0\xcf\x11\xe0|\x89PNG|\xd8\xff|\{\\rtf|\[\s*\{")


def read(path: Path, reading: Reading) -> Iterator[Phrase]:
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(path.open("rb"))
            size = path.stat().st_size
            check_size(size, MAX_BYTES)
            if stream.read(2) == b"\x1f\x8b":
                stream = cast(IO[bytes], stack.enter_context(gzip.open(path)))
                size = _unpacked_size(stream, size)
            reader = _reader(stream)
            for count, phrase in enumerate(reader(stream, reading)):
                if count % 500 == 0 and reader is not jsonl.read_database:
                    reading.done = stream.tell() / size
                yield phrase
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise unreadable() from None
    except OSError as error:
        raise StarlingError(
            "The file can't be read: {cause}.", cause=error.strerror or str(error)
        ) from None


def _unpacked_size(stream: IO[bytes], packed: int) -> int:
    """Counted, since the size that a gzip file states may be false."""
    limit = min(MAX_BYTES, max(ANY_PACKING_BYTES, MAX_PACKING * packed))
    while stream.read(MEGABYTE):
        check_size(stream.tell(), limit)
    return stream.tell()


def _reader(stream: IO[bytes]) -> Reader:
    stream.seek(0)
    # Without zero bytes and byte order marks, the signs are the same in UTF-8 and UTF-16.
    start = stream.read(1024).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    stream.seek(0)
    if not start:
        raise StarlingError("The file holds no phrases.")
    if _FOREIGN.match(start):
        raise unreadable()
    return next((reader for sign, reader in _READERS.items() if re.match(sign, start)), tables.read)
