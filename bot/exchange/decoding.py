"""Decodes a file's bytes into text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import IO

from charset_normalizer import from_bytes

from bot.errors import StarlingError
from bot.exchange.errors import MAX_RECORD_BYTES, MEGABYTE, UnreadableFileError

BYTE_ORDER_MARK = "\ufeff"

_SAMPLE_BYTES = MEGABYTE // 2  # charset-normalizer takes forty times as much memory
_UNICODE_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
# No multi-byte code page has a lower byte inside a character.
_LOWEST_TRAIL_BYTE = 0x30


def detect_encoding(stream: IO[bytes], code_pages: Iterable[str] = ()) -> str:
    """Returns the file's encoding, which is a form of Unicode or one of the code pages."""
    possible = [*_UNICODE_ENCODINGS, *code_pages]
    if match := from_bytes(_sample(stream), cp_isolation=possible, threshold=1).best():
        return match.encoding
    raise StarlingError("I can't tell the file's encoding. Save it as UTF-8.")


def lines(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Yields the file's lines from its start, each with its own line ending."""
    with _as_text(stream, encoding) as text:
        line = text.readline(MAX_RECORD_BYTES).removeprefix(BYTE_ORDER_MARK)
        while line:
            if len(line) >= MAX_RECORD_BYTES - len(BYTE_ORDER_MARK):
                raise UnreadableFileError
            yield line
            line = text.readline(MAX_RECORD_BYTES)


def as_utf8(stream: IO[bytes], encoding: str, block_size: int) -> Iterator[bytes]:
    """Yields the file in blocks, converted to UTF-8."""
    with _as_text(stream, encoding) as text:
        while block := text.read(block_size):
            yield block.encode()


@contextmanager
def _as_text(stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """Reads the stream as text from its start, and leaves it open for another pass."""
    stream.seek(0)
    try:
        text = TextIOWrapper(stream, encoding, newline="")
    except LookupError:
        raise StarlingError("I don't know the encoding “{name}”.", name=encoding[:40]) from None
    try:
        yield text
    except UnicodeError:
        raise StarlingError(
            "Part of the file is not in the encoding {name}. Save it as UTF-8.", name=text.encoding
        ) from None
    finally:
        if not stream.closed:
            text.detach()


def _sample(stream: IO[bytes]) -> bytes:
    """Returns the start of the file, cut between two characters whatever the encoding is."""
    stream.seek(0)
    sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        for end in range(len(sample), 0, -2):  # at even offsets, for UTF-16
            if sample[end - 1] < _LOWEST_TRAIL_BYTE:
                return sample[:end]
    return sample
