"""Opens a file, unpacks it if it is gzipped, and hands it to its format's reader."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from bot.errors import StarlingError
from bot.exchange.context import ReadContext
from bot.exchange.errors import MEGABYTE, UnreadableFileError, check_size
from bot.exchange.formats import registry
from bot.records import Phrase

MAX_FILE_BYTES = 1000 * MEGABYTE
# Text compresses to about a tenth. A file that does far better is refused before it is all read.
MAX_COMPRESSION_RATIO = 100
ALWAYS_ALLOWED_BYTES = 50 * MEGABYTE  # unpacked, whatever the ratio

_GZIP_SIGNATURE = b"\x1f\x8b"
_PHRASES_PER_PROGRESS_UPDATE = 100


def read_phrases(path: Path, context: ReadContext) -> Iterator[Phrase]:
    """Yields the phrases in a file of any format, and keeps the context's progress current."""
    try:
        with _open_unpacked(path) as (stream, size):
            phrases = registry.detect(stream).read(stream, context)
            for count, phrase in enumerate(phrases):
                yield phrase
                # Set before the reader goes on, so that one that knows better can overwrite it.
                if count % _PHRASES_PER_PROGRESS_UPDATE == 0:
                    context.progress = stream.tell() / size
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UnreadableFileError from None
    except OSError as error:
        raise StarlingError(
            "The file can't be read: {cause}.", cause=error.strerror or str(error)
        ) from None


@contextmanager
def _open_unpacked(path: Path) -> Iterator[tuple[IO[bytes], int]]:
    """Gives a stream of the file's unpacked content, and the size of that content."""
    with path.open("rb") as file:
        size = path.stat().st_size
        check_size(size, MAX_FILE_BYTES)
        if file.read(len(_GZIP_SIGNATURE)) != _GZIP_SIGNATURE:
            yield file, size
            return
    with cast(IO[bytes], gzip.open(path)) as unpacked:
        yield unpacked, _unpacked_size(unpacked, size)


def _unpacked_size(stream: IO[bytes], packed_size: int) -> int:
    """Returns the size by reading to the end, since a gzip file may state a false one."""
    limit = max(ALWAYS_ALLOWED_BYTES, MAX_COMPRESSION_RATIO * packed_size)
    limit = min(limit, MAX_FILE_BYTES)
    while stream.read(MEGABYTE):
        check_size(stream.tell(), limit)
    return stream.tell()
