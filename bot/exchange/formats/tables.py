"""CSV and TSV, as people save them and as Starling writes them."""

import csv
import re
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import chain, islice, product
from typing import IO

from bot.exchange.formats import columns, decoding, headings
from bot.exchange.formats.reading import MAX_RECORD_BYTES, Reading, damaged, unreadable
from bot.records import Phrase
from bot.text.languages import INTERFACE_LANGUAGES

_SEPARATORS = "\t;|,"
_QUOTED_LINES = 5000
# A cell as a CSV writer quotes it. One with both tabs and line breaks is more likely several rows.
_QUOTED = re.compile(
    r'(?<![^\t\r\n])"((?:[^"\t]|"")*+|(?:[^"\r\n]|"")*+)(?:"(?![^\t\r\n])|\Z)', re.DOTALL
)

csv.field_size_limit(MAX_RECORD_BYTES)


def read(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    if not reading.encoding:
        reading.encoding = decoding.encoding(stream, _code_pages(stream, reading))
    head = list(islice(decoding.lines(stream, reading), columns.HEAD_ROWS))
    if head and "\0" in head[0]:
        raise unreadable()
    separator = max(_SEPARATORS, key=lambda separator: _fit(head, separator, reading))
    quoted = separator != "\t" or _is_quoted(decoding.lines(stream, reading))
    lines = decoding.lines(stream, reading)
    yield from columns.read(rows(lines, separator, quoted), reading)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    # Without a byte order mark, Excel takes the file for the system's code page.
    yield "\ufeff".encode() + _encoded([[*headings.ROLES, "created"]])
    for batch in batches:
        yield _encoded(
            (
                columns.guarded(phrase.source),
                columns.guarded(phrase.target),
                *phrase.pair,
                time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(phrase.created)),
            )
            for phrase in batch
        )


def rows(lines: Iterable[str], separator: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise damaged(line, error) from None


def _encoded(table: Iterable[Sequence[str]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()


def _code_pages(stream: IO[bytes], reading: Reading) -> list[str]:
    """Those of the languages that the file names or is headed in, else the user's or the chat's."""
    stream.seek(0)
    head = stream.read(1 << 16).splitlines()[: columns.HEAD_ROWS]
    named: list[str] = []
    headed_in: list[str] = []
    # A name such as Русский is legible only in its own code page.
    for page, separator in product(decoding.ALL_PAGES, _SEPARATORS):
        table = _table([line.decode(page, "replace") for line in head], separator)
        if layout := columns.header(table, reading):
            cells = [row[c] for row in table[layout.start :] for c in layout.stated if c < len(row)]
            named += [*layout.tags, *filter(None, map(headings.tag, set(cells)))]
            labels = {*cells, *(table[layout.start - 1] if layout.start else ())}
            if any(not c.isascii() and (headings.tag(c) or headings.role(c)) for c in labels):
                headed_in += [
                    tag for tag in INTERFACE_LANGUAGES if decoding.code_pages([tag]) == [page]
                ]
    return decoding.code_pages([*(named or reading.pair or reading.usual), *headed_in])


def _table(head: list[str], separator: str) -> list[list[str]]:
    table: list[list[str]] = []
    with suppress(csv.Error):
        table.extend(csv.reader(head, delimiter=separator, skipinitialspace=True))
    return table


def _fit(head: list[str], separator: str, reading: Reading) -> tuple[bool, bool, int]:
    table = _table(head, separator)
    count = columns.commonest(table)[1]
    # Sentences hold commas, but hardly ever tabs.
    tabbed = separator == "\t" and 2 * count > len(table)
    return bool(columns.header(table, reading)), tabbed, count


def _is_quoted(lines: Iterator[str]) -> bool:
    """Whether a TSV's quote marks are a spreadsheet's, or belong to the sentences."""
    telling = islice((line for line in lines if '"' in line), _QUOTED_LINES)
    sample = "".join(chain(islice(lines, columns.HEAD_ROWS), telling))
    cells, rest = _QUOTED.findall(sample), _QUOTED.sub("", sample)
    if '"' in rest:
        return False
    needed = any(re.search('["\t\r\n]', cell) for cell in cells)
    everything = not any(map(str.isalpha, rest))
    for_commas = "," not in rest and all("," in cell for cell in cells)  # as Excel does
    return needed or everything or for_commas
