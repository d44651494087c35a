"""Detects the separator and the quoting of a CSV or TSV file."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from bot.exchange.context import ReadContext
from bot.exchange.tables import layout
from bot.exchange.tables.cells import Cells, usual_filled_columns

SEPARATORS = "\t;|,"  # the earlier wins a tie

_SAMPLE_LINES_WITH_QUOTES = 5000
# A cell as a CSV writer quotes it. One with both tabs and line breaks is more likely several rows.
_QUOTED_CELL = re.compile(
    r"""
    (?<![^\t\r\n])"                       # a quote mark that starts a cell
    ((?:[^"\t]|"")*+ | (?:[^"\r\n]|"")*+)
    (?:"(?![^\t\r\n]) | \Z)               # one that ends it, unless the sample ends first
    """,
    re.VERBOSE,
)


class _Fit(NamedTuple):
    """How well a separator splits a file. The fields are compared in this order."""

    finds_header: bool
    is_tab_in_most_rows: bool  # sentences hold commas, but hardly ever tabs
    regular_rows: int


def detect_separator(lines: list[str], context: ReadContext) -> str:
    """Returns the separator that best splits a file's first lines into a table of phrases."""

    def fit(separator: str) -> _Fit:
        table = split_sample(lines, separator)
        _, regular_rows = usual_filled_columns(table)
        return _Fit(
            finds_header=layout.with_header(table, context) is not None,
            is_tab_in_most_rows=separator == "\t" and regular_rows > len(table) / 2,
            regular_rows=regular_rows,
        )

    return max(SEPARATORS, key=fit)


def split_sample(lines: list[str], separator: str) -> list[Cells]:
    """Returns the rows of a file's first lines, up to any that the separator can't split."""
    table: list[Cells] = []
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            table.append(row)
    return table


def is_quoted_tsv(lines: Iterator[str]) -> bool:
    """Whether a spreadsheet put a TSV file's quote marks there. If not, they are text."""
    sample = "".join(islice(lines, layout.SAMPLE_ROWS))
    lines_with_quotes = (line for line in lines if '"' in line)
    sample += "".join(islice(lines_with_quotes, _SAMPLE_LINES_WITH_QUOTES))
    quoted_cells = _QUOTED_CELL.findall(sample)
    unquoted_text = _QUOTED_CELL.sub("", sample)
    if '"' in unquoted_text:
        return False
    some_need_quotes = any(re.search('["\t\r\n]', cell) for cell in quoted_cells)
    all_text_is_quoted = not any(map(str.isalpha, unquoted_text))
    # Excel quotes the cells that have a comma, even in a TSV file.
    quoted_for_commas = "," not in unquoted_text and all("," in cell for cell in quoted_cells)
    return some_need_quotes or all_text_is_quoted or quoted_for_commas
