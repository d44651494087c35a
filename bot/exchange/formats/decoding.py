"""Bytes to lines of text."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import IO

from charset_normalizer import from_bytes

from bot.errors import StarlingError
from bot.exchange.formats.reading import MAX_RECORD_BYTES, MEGABYTE, Reading, unreadable
from bot.text.languages import base, script

SAMPLE_BYTES = MEGABYTE // 2  # the library takes forty times as much memory

_WESTERN = "cp1252"
# What Windows saves, by language, else by script.
_CODE_PAGES = {
    key: page
    for page, keys in {
        "cp1250": "bs cs hr hu pl ro sk sl sq sr-Latn",
        "cp1251": "Cyrl",
        "cp1253": "Grek",
        "cp1254": "az tr",
        "cp1255": "Hebr",
        "cp1256": "Arab",
        "cp1257": "et lt lv",
        "cp1258": "vi",
        "cp874": "Thai",
        "cp932": "ja",
        "cp949": "ko",
        "cp950": "Hant",
        "gb18030": "Hans",
    }.items()
    for key in keys.split()
}
ALL_PAGES = sorted({_WESTERN, *_CODE_PAGES.values()})


def code_pages(tags: Iterable[str]) -> list[str]:
    """Those that fit the languages: left to choose from all, the library reads *très* as *trčs*."""
    return sorted({_code_page(tag) for tag in tags if base(tag) != "en"}) or [_WESTERN]


def encoding(stream: IO[bytes], pages: Iterable[str] = ()) -> str:
    """A form of Unicode, or one of the code pages."""
    candidates = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", *pages]
    if match := from_bytes(_sample(stream), cp_isolation=candidates, threshold=1).best():
        return match.encoding
    raise StarlingError("I can't tell the file's encoding. Save it as UTF-8.")


def lines(stream: IO[bytes], reading: Reading) -> Iterator[str]:
    """Every line from the start, with its ending as it is."""
    with _text(stream, reading) as text:
        line = text.readline(MAX_RECORD_BYTES).removeprefix("\ufeff")
        while line:
            if len(line) >= MAX_RECORD_BYTES - 1:
                raise unreadable()
            yield line
            line = text.readline(MAX_RECORD_BYTES)


def as_utf8(stream: IO[bytes], reading: Reading, size: int) -> Iterator[bytes]:
    with _text(stream, reading) as text:
        while chunk := text.read(size):
            yield chunk.encode()


@contextmanager
def _text(stream: IO[bytes], reading: Reading) -> Iterator[IO[str]]:
    stream.seek(0)
    try:
        text = TextIOWrapper(stream, reading.encoding, newline="")
    except LookupError:
        raise StarlingError(
            "I don't know the encoding “{name}”.", name=str(reading.encoding)[:40]
        ) from None
    try:
        yield text
    except UnicodeError:
        raise StarlingError(
            "Part of the file is not in the encoding {name}. Save it as UTF-8.", name=text.encoding
        ) from None
    finally:
        if not stream.closed:
            text.detach()


def _code_page(tag: str) -> str:
    known = (_CODE_PAGES.get(key) for key in (tag, base(tag), script(tag)))
    return next(filter(None, known), _WESTERN)


def _sample(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(SAMPLE_BYTES)
    if len(head) < SAMPLE_BYTES:
        return head
    # After a low byte at an even offset, no candidate encoding is in the middle of a character.
    return head[: next((end for end in range(len(head), 0, -2) if head[end - 1] < 0x30), None)]
