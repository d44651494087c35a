"""Turns the rows of a table into phrases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from bot.errors import StarlingError
from bot.exchange.context import ReadContext, SkipReason
from bot.exchange.language_tags import find_pair
from bot.exchange.tables import formulas, headings
from bot.exchange.tables.cells import Cells, NumberedRow, detect_languages, select_columns
from bot.exchange.tables.layout import SAMPLE_ROWS, Layout, with_header, without_header
from bot.records import Phrase
from bot.text import languages


def to_phrases(rows: Iterable[NumberedRow], context: ReadContext) -> Iterator[Phrase]:
    """Yields the table's phrases. Titles, empty rows and repeats of the header are passed over."""
    rows = iter(rows)
    first_rows = list(islice(rows, SAMPLE_ROWS))
    sample = [row for _, row in first_rows]
    layout = with_header(sample, context) or without_header(sample)
    if not layout or not layout.text_columns:
        raise StarlingError(
            "I can't tell which columns hold the phrases. Head each with its language, such as en."
        )
    header = layout.header(sample)
    tags = () if layout.language_columns else _column_languages(sample, layout, context)
    language_in = lru_cache(maxsize=256)(headings.language)

    for line, row in chain(first_rows[layout.first_row :], rows):
        context.line = line
        if _is_blank(row) or row == header:
            continue
        if len(row) < layout.width:
            padding = [""] * (layout.width - len(row))
            row = [*row, *padding]
        texts = [row[column] for column in layout.text_columns]
        if not _is_blank(row[layout.width :]):
            # An unquoted separator has cut a text in two, and nothing says which text.
            context.skip(SkipReason.EXTRA_CELLS)
        elif layout.language_columns:
            row_tags = [language_in(row[column]) for column in layout.language_columns]
            if pair := context.pair_or_skip(*row_tags):
                source, target = map(formulas.unescape, texts)
                yield Phrase(pair, source, target, user=context.user)
        else:
            yield from context.phrases_or_skip(tags, texts)


def _is_blank(cells: Cells) -> bool:
    return not "".join(cells).strip()


def _column_languages(
    sample: Sequence[Cells], layout: Layout, context: ReadContext
) -> tuple[str, ...]:
    """Returns the text columns' languages: from the header, else the user, else the texts."""
    if not layout.languages:
        return context.pair or _detect_pair(sample, layout, context.likely_languages)
    if context.pair and not find_pair(context.pair, layout.languages):
        raise StarlingError(
            "The header names other languages: {languages}.",
            languages=", ".join(map(languages.name, layout.languages)),
        )
    return layout.languages


def _detect_pair(
    sample: Sequence[Cells], layout: Layout, likely: tuple[str, ...]
) -> tuple[str, ...]:
    """Returns the languages of two text columns, if they clearly are two of the likely ones."""
    if len(likely) > 1:
        texts = select_columns(sample[layout.first_row :], layout.text_columns)
        detected = detect_languages(texts, likely)
        if len(set(detected) & set(likely)) == 2:
            return detected
    raise StarlingError(
        "I can't tell the file's languages. Head each column with its language, such as en."
    )
