"""Describes the columns of some rows: which are filled, and which languages they are in."""

from collections import Counter
from collections.abc import Sequence

# The share of rows that must agree on the columns' languages.
MIN_LANGUAGE_AGREEMENT = 0.7

Cells = Sequence[str]
NumberedRow = tuple[int, Cells]  # a row, after the line on which it starts


def filled_columns(row: Cells) -> tuple[int, ...]:
    """Returns the positions of the cells that are not blank."""
    return tuple(column for column, cell in enumerate(row) if cell.strip())


def usual_filled_columns(rows: Sequence[Cells]) -> tuple[tuple[int, ...], int]:
    """Returns the commonest set of two or more filled columns, and how many rows have it."""
    counts = Counter(columns for columns in map(filled_columns, rows) if len(columns) > 1)
    if not counts:
        return (), 0
    [commonest] = counts.most_common(1)
    return commonest


def select_columns(rows: Sequence[Cells], columns: Sequence[int]) -> list[Cells]:
    """Returns the cells in those columns, from each row that is long enough to have them."""
    long_enough = [row for row in rows if len(row) > max(columns)]
    return [[row[column] for column in columns] for row in long_enough]


def detect_languages(rows: Sequence[Cells], likely: tuple[str, ...]) -> tuple[str, ...]:
    """Returns the language of each column, or nothing if too few rows agree."""
    from bot.text import detection  # slow to load, and most files name their languages

    counts: Counter[tuple[str, ...]] = Counter()
    for row in rows:
        counts[tuple(detection.detect(cell, likely) for cell in row)] += 1
    for tags, count in counts.items():
        if count >= MIN_LANGUAGE_AGREEMENT * len(rows):
            return tags
    return ()
