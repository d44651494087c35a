"""Reads Excel workbooks. openpyxl is slow to load, so it is imported only when one arrives."""

import warnings
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from bot.errors import StarlingError
from bot.exchange.context import ReadContext
from bot.exchange.errors import MEGABYTE, UnreadableFileError, check_size
from bot.exchange.tables import layout, rows
from bot.records import Phrase

# A workbook keeps all its texts in one list, which has to fit in memory.
MAX_UNPACKED_BYTES = 100 * MEGABYTE


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    try:
        for sheet in _sheets_with_phrases(_open_workbook(stream), context):
            yield from rows.to_phrases(_numbered_rows(sheet), context)
    except StarlingError:
        raise
    except Exception:
        # openpyxl has no error of its own: a damaged part raises whatever it happens to hit.
        raise UnreadableFileError from None


def _open_workbook(stream: IO[bytes]) -> Any:
    from openpyxl import load_workbook

    unpacked_size = sum(member.file_size for member in ZipFile(stream).infolist())
    check_size(unpacked_size, MAX_UNPACKED_BYTES)
    with warnings.catch_warnings(action="ignore"):  # about styles and the like
        return load_workbook(stream, read_only=True, data_only=True, keep_links=False)


def _sheets_with_phrases(workbook: Any, context: ReadContext) -> list[Any]:
    """Returns every visible sheet that has a header, or else the first that is not empty."""
    with_header, not_empty = [], []
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sample = [row for _, row in islice(_numbered_rows(sheet), layout.SAMPLE_ROWS)]
        if layout.with_header(sample, context):
            with_header.append(sheet)
        if any(any(row) for row in sample):
            not_empty.append(sheet)
    return with_header or not_empty[:1]


def _numbered_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too few rows
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [unescape(cell) if isinstance(cell, str) else _as_text(cell) for cell in row]


def _as_text(value: object) -> str:
    """Returns the text for a cell that is empty, or holds a number or a date."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
