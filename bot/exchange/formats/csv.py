"""Reads CSV and TSV in whichever dialect they were saved, and writes CSV for spreadsheets."""

import csv
import time
from collections.abc import Generator, Iterable, Iterator
from io import StringIO
from itertools import islice
from typing import IO

from bot.exchange import decoding
from bot.exchange.context import ReadContext
from bot.exchange.errors import MAX_RECORD_BYTES, DamagedFileError, UnreadableFileError
from bot.exchange.tables import code_pages, dialect, formulas, layout, rows
from bot.exchange.tables.cells import Cells, NumberedRow
from bot.exchange.tables.headings import Role
from bot.records import Phrase

csv.field_size_limit(MAX_RECORD_BYTES)


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    encoding = context.encoding
    if not encoding:
        encoding = decoding.detect_encoding(stream, code_pages.plausible(stream, context))
        context.encoding = encoding
    sample = list(islice(decoding.lines(stream, encoding), layout.SAMPLE_ROWS))
    if sample and "\0" in sample[0]:  # a binary file
        raise UnreadableFileError
    separator = dialect.detect_separator(sample, context)
    quoted = separator != "\t" or dialect.is_quoted_tsv(decoding.lines(stream, encoding))
    table = numbered_rows(decoding.lines(stream, encoding), separator, quoted=quoted)
    yield from rows.to_phrases(table, context)


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    header = [*Role, "created"]
    # Without a byte order mark, Excel reads the file in the system's code page.
    yield decoding.BYTE_ORDER_MARK.encode() + _encode([header])
    for batch in batches:
        yield _encode(map(_cells, batch))


def numbered_rows(lines: Iterable[str], separator: str, *, quoted: bool) -> Iterator[NumberedRow]:
    """Yields each row with the line on which it starts. Unless `quoted`, quote marks are text."""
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
        raise DamagedFileError(line, str(error)) from None


def _cells(phrase: Phrase) -> Cells:
    created = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(phrase.created))
    return formulas.escape(phrase.source), formulas.escape(phrase.target), *phrase.pair, created


def _encode(table: Iterable[Cells]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()
