"""Reads and writes JSON Lines: one phrase a line, with the fields in `schema`."""

from collections.abc import Generator, Iterable, Iterator
from typing import IO

from bot.exchange import decoding
from bot.exchange.context import ReadContext
from bot.exchange.formats import schema
from bot.records import Phrase

# JSON allows these in a string, but some readers take them for the end of a line.
_UNICODE_LINE_ENDS = "\x85\u2028\u2029"


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    context.encoding = context.encoding or decoding.detect_encoding(stream)
    lines = decoding.lines(stream, context.encoding)
    numbered = ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())
    return schema.to_phrases(numbered, schema.Record.model_validate_json, context)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    for batch in batches:
        text = "".join(schema.encode_json(schema.to_fields(phrase)) + "\n" for phrase in batch)
        for character in _UNICODE_LINE_ENDS:
            text = text.replace(character, f"\\u{ord(character):04x}")
        yield text.encode()
