"""The table of file formats, and the detection of a file's format from its content."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from bot.exchange.context import ReadContext
from bot.exchange.errors import EmptyFileError, UnreadableFileError
from bot.exchange.formats import anki, csv, jsonl, sqlite, tmx, xlsx
from bot.records import Phrase


@dataclass(frozen=True, slots=True)
class Format:
    """A format that can be imported."""

    signature: bytes | None  # a regular expression for the start of its files
    read: Callable[[IO[bytes], ReadContext], Iterator[Phrase]]


@dataclass(frozen=True, slots=True)
class ExportFormat(Format):
    """A format that can be exported too. `write` turns batches of phrases into blocks of bytes."""

    write: Callable[[Iterable[list[Phrase]]], Generator[bytes, None, None]]
    suffix: str
    is_complete: bool = False  # it holds the glossary too, and all else in `full_phrases`


ALL_FORMATS = {
    "tmx": ExportFormat(rb"<(\?xml|!DOCTYPE|!--|tmx)", tmx.read, tmx.write, ".tmx"),
    "csv": ExportFormat(None, csv.read, csv.write, ".csv"),
    "jsonl": ExportFormat(rb'\{\s*"', jsonl.read, jsonl.write, ".jsonl", is_complete=True),
    "anki": ExportFormat(rb"#separator:", anki.read, anki.write, ".tsv"),
    "sqlite": ExportFormat(
        rb"SQLite format 3", sqlite.read, sqlite.write, ".sqlite", is_complete=True
    ),
    "xlsx": Format(rb"PK\x03\x04", xlsx.read),
}
# The formats that a user can choose for an export.
EXPORT_FORMATS = {
    name: each for name, each in ALL_FORMATS.items() if isinstance(each, ExportFormat)
}

# PDF, old Office files, PNG, JPEG, RTF and a JSON array, which must not be taken for CSV.
_UNSUPPORTED = re.compile(rb"%PDF|\xd0\xcf\x11\xe0|\x89PNG|\xd8\xff|\{\\rtf|\[\s*\{")
_BYTE_ORDER_MARKS_AND_SPACES = b"\xef\xbb\xbf\xff\xfe \t\r\n"
_SIGNATURE_BYTES = 1024


def detect(stream: IO[bytes]) -> Format:
    """Returns the file's format and rewinds the stream. A file without a signature is CSV."""
    stream.seek(0)
    start = stream.read(_SIGNATURE_BYTES)
    stream.seek(0)
    # Without zero bytes, a signature is the same in UTF-16 as in UTF-8.
    start = start.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS_AND_SPACES)
    if not start:
        raise EmptyFileError
    if _UNSUPPORTED.match(start):
        raise UnreadableFileError
    for format in ALL_FORMATS.values():
        if format.signature and re.match(format.signature, start):
            return format
    return ALL_FORMATS["csv"]
