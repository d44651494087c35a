"""Reads and writes Anki's text files: a table of cards below options such as `#separator:tab`."""

import html
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import takewhile
from typing import IO

from bot.exchange import decoding
from bot.exchange.context import ReadContext
from bot.exchange.errors import UnreadableFileError
from bot.exchange.formats import csv
from bot.exchange.tables import formulas, rows
from bot.exchange.tables.cells import NumberedRow
from bot.exchange.tables.headings import TEXT_ROLES, Role
from bot.records import Phrase

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}
_LANGUAGES_TAG = re.compile(r"starling::([\w-]+)::([\w-]+)")
# As in CSV, and also where Anki would take the line for a comment.
_NEEDS_QUOTES = re.compile(r'^#|["\t\r\n]')
_HTML_LINE_BREAK = re.compile(r"<br\s*/?>|<div>")
_MARKUP = re.compile(r"<[^<>]*>|\[sound:[^\[\]]*\]")


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    context.encoding = context.encoding or "utf_8"  # Anki knows no other
    option_lines = list(takewhile(_is_option, decoding.lines(stream, context.encoding)))
    options = dict(map(_parse_option, option_lines))
    separator = _SEPARATORS.get(options.get("separator", ""))
    if not separator:
        raise UnreadableFileError
    table = csv.numbered_rows(decoding.lines(stream, context.encoding), separator, quoted=True)
    cards = ((line, row) for line, row in table if row and line > len(option_lines))
    yield from rows.to_phrases(_as_plain_table(cards, options), context)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    yield b"#separator:tab\n#html:false\n#tags column:3\n"
    for batch in batches:
        yield "".join(map(_card_line, batch)).encode()


def _is_option(line: str) -> bool:
    return line.startswith("#")


def _parse_option(line: str) -> tuple[str, str]:
    name, _, value = line.removeprefix("#").strip().lower().partition(":")
    return name, value


def _as_plain_table(cards: Iterable[NumberedRow], options: dict[str, str]) -> Iterator[NumberedRow]:
    """Yields a header, then each card's front and back, with its languages if a tag has them."""
    # Options such as `#deck column:2` name the columns that are not a card's text.
    metadata_columns = {value for name, value in options.items() if name.endswith(" column")}
    has_header = False
    for line, row in cards:
        fields = [cell for number, cell in enumerate(row, 1) if str(number) not in metadata_columns]
        sides = fields[:2]
        if options.get("html") == "true":
            sides = [_without_html(side) for side in sides]
        tag = _LANGUAGES_TAG.search(row[-1])
        if not has_header:
            yield line, list(Role if tag else TEXT_ROLES)
            has_header = True
        if tag:
            # A row with its languages is read like one of a CSV export, whose texts are escaped.
            yield line, [*map(formulas.escape, sides), *tag.groups()]
        else:
            yield line, sides


def _without_html(text: str) -> str:
    text = _HTML_LINE_BREAK.sub("\n", text)
    return html.unescape(_MARKUP.sub("", text))


def _card_line(phrase: Phrase) -> str:
    source, target = phrase.pair
    return f"{_quote(phrase.source)}\t{_quote(phrase.target)}\tstarling::{source}::{target}\n"


def _quote(text: str) -> str:
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text
