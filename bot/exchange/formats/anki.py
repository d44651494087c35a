"""Anki's text files: a table under lines such as `#separator:tab`."""

import html
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import takewhile
from typing import IO

from bot.exchange.formats import columns, decoding, tables
from bot.exchange.formats.headings import ROLES
from bot.exchange.formats.reading import Reading, unreadable
from bot.records import Phrase

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":"}
_TAG = re.compile(r"starling::([\w-]+)::([\w-]+)")
_NEEDS_QUOTES = re.compile(r'^#|["\t\r\n]')
_LINE_BREAK = re.compile(r"<br\s*/?>|<div>")
_MARKUP = re.compile(r"<[^<>]*>|\[sound:[^\[\]]*\]")


def read(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    reading.encoding = reading.encoding or "utf_8"  # Anki knows no other
    top = list(takewhile(lambda line: line.startswith("#"), decoding.lines(stream, reading)))
    options = dict(line[1:].strip().lower().partition(":")[::2] for line in top)
    if not (separator := _SEPARATORS.get(options.get("separator", ""))):
        raise unreadable()
    other = {number for name, number in options.items() if name.endswith(" column")}

    def notes() -> Iterator[tuple[int, list[str]]]:
        """The two sides of each note, and its languages if Starling tagged it."""
        headed = False
        for line, row in tables.rows(decoding.lines(stream, reading), separator, quoted=True):
            if line <= len(top) or not row:
                continue
            sides = [cell for number, cell in enumerate(row, 1) if str(number) not in other][:2]
            if options.get("html") == "true":
                sides = [html.unescape(_MARKUP.sub("", _LINE_BREAK.sub("\n", s))) for s in sides]
            tag = _TAG.search(row[-1])
            if not headed:
                headed = True
                yield line, list(ROLES if tag else ROLES[:2])
            yield line, [*map(columns.guarded, sides), *tag.groups()] if tag else sides

    yield from columns.read(notes(), reading)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    yield b"#separator:tab\n#html:false\n#tags column:3\n"
    for batch in batches:
        yield "".join(
            f"{_cell(p.source)}\t{_cell(p.target)}\tstarling::{p.pair.source}::{p.pair.target}\n"
            for p in batch
        ).encode()


def _cell(text: str) -> str:
    """Quoted as in CSV, and also where Anki would take the line for a comment."""
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
