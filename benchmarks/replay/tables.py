"""Prints figures as a Markdown table."""

from collections.abc import Iterable


def print_table(corner: str, rows: Iterable[tuple[str, dict[str, float]]]) -> None:
    """Prints each named row as soon as it is known. The first row's keys head the columns."""
    for number, (name, figures) in enumerate(rows):
        if number == 0:
            _print_row(corner, *figures)
            print("|---" * (len(figures) + 1) + "|")
        _print_row(name, *(f"{figure:.1f}" for figure in figures.values()))
    print()


def _print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)
