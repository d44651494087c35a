"""Excel's xlsx files."""

import warnings
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from bot.errors import StarlingError
from bot.exchange.formats import columns
from bot.exchange.formats.reading import MEGABYTE, Reading, check_size, unreadable
from bot.records import Phrase

# A workbook keeps all its texts in one list, which has to fit in memory.
MAX_UNPACKED_BYTES = 100 * MEGABYTE


def read(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    """Reads every visible sheet that has a header, or else the first that has rows."""
    try:
        yield from _phrases(stream, reading)
    except StarlingError:
        raise
    except Exception:
        # openpyxl has no error of its own: a damaged part raises whatever it happens to hit.
        raise unreadable() from None


def _phrases(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    from openpyxl import load_workbook

    check_size(sum(part.file_size for part in ZipFile(stream).infolist()), MAX_UNPACKED_BYTES)
    with warnings.catch_warnings(action="ignore"):  # about styles and the like
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    heads = {
        sheet: [row for _, row in islice(_rows(sheet), columns.HEAD_ROWS)]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    headed = [sheet for sheet, head in heads.items() if columns.header(head, reading)]
    for sheet in headed or [sheet for sheet, head in heads.items() if any(map(any, head))][:1]:
        yield from columns.read(_rows(sheet), reading)


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too few rows
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield line, [unescape(cell) if isinstance(cell, str) else _shown(cell) for cell in row]


def _shown(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
