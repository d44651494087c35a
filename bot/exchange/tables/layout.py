"""Works out from a table's first rows where its phrases start, and what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from bot.exchange.context import ReadContext
from bot.exchange.language_tags import find_language
from bot.exchange.tables import headings
from bot.exchange.tables.cells import (
    Cells,
    detect_languages,
    filled_columns,
    select_columns,
    usual_filled_columns,
)
from bot.exchange.tables.headings import Form, LanguageHeading, Role
from bot.text.languages import base

SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 3  # above the header, with more than one cell each

_ROWS_TO_CONFIRM_HEADER = 30
# Language codes that are also everyday words, so that a word list may start with two of them.
_CODE_AND_WORD = re.compile(
    "a[mns]|be|d[ae]|e[lst]|h[aei]|i[nst]|ja|l[ao]|m[iy]|n[eo]|or|s[aeiou]|t[aeio]", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a table has its phrases, and where it names their languages."""

    first_row: int
    width: int
    text_columns: tuple[int, ...]  # empty if the table is ambiguous
    languages: tuple[str, ...] = ()  # of the text columns, if the header names them
    language_columns: tuple[int, ...] = ()  # if each row names its own source and target language

    def header(self, sample: Sequence[Cells]) -> Cells:
        """Returns the row above the first phrase, or no cells if there is none."""
        return sample[self.first_row - 1] if self.first_row else ()


def with_header(sample: Sequence[Cells], context: ReadContext) -> Layout | None:
    """Returns the layout of a table that has a header, or whose rows name their languages."""
    expected = context.pair or context.likely_languages
    with_several_cells = (n for n, row in enumerate(sample) if len(filled_columns(row)) > 1)
    for number in islice(with_several_cells, MAX_TITLE_ROWS + 1):
        layout = _from_languages_in_rows(sample, number) or _from_header(sample, number)
        if layout and not _is_header_a_phrase(sample, layout, expected):
            return layout
    return None


def without_header(sample: Sequence[Cells]) -> Layout | None:
    """Returns the layout of a table in which most rows fill the same two columns."""
    columns, count = usual_filled_columns(sample)
    filled_rows = [row for row in sample if filled_columns(row)]
    # In a list of single sentences, the few that hold a comma are not phrases.
    if len(columns) != 2 or count < len(filled_rows) / 2:
        return None
    return Layout(first_row=0, width=max(columns) + 1, text_columns=columns)


def _from_languages_in_rows(sample: Sequence[Cells], first_row: int) -> Layout | None:
    """Returns the layout of rows that each name two languages, as Google Translate saves them."""
    first = sample[first_row]
    language_columns = tuple(n for n, cell in enumerate(first) if headings.language(cell))[:2]
    text_columns = tuple(n for n in filled_columns(first) if n not in language_columns)
    if len(language_columns) < 2 or len(text_columns) < 2:
        return None
    other_rows = [row for row in sample[first_row:] if filled_columns(row) and row != first]
    labels = select_columns(other_rows, language_columns)
    if sum(map(_are_two_languages, labels)) <= len(other_rows) / 2:
        return None
    if len(text_columns) > 2:
        text_columns = ()
    return Layout(first_row, _width(first), text_columns, language_columns=language_columns)


def _are_two_languages(labels: Cells) -> bool:
    source, target = map(headings.language, labels)
    return bool(source and target and source != target)


def _from_header(sample: Sequence[Cells], header_row: int) -> Layout | None:
    """Returns the layout that a row gives if it is a header of roles or of languages."""
    header = sample[header_row]
    first_row, width = header_row + 1, _width(header)
    roles = _role_columns(header)
    if len(roles) == len(Role):
        text_columns = (roles[Role.SOURCE], roles[Role.TARGET])
        language_columns = (roles[Role.SOURCE_LANGUAGE], roles[Role.TARGET_LANGUAGE])
        return Layout(first_row, width, text_columns, language_columns=language_columns)

    # A less likely form of heading counts only if the likelier ones don't give two columns.
    for highest_form in (Form.WITH_REMARK, Form.IN_REMARK, Form.AMBIGUOUS_CODE):
        tags = _languages_by_column(header, highest_form, sample[first_row:])
        distinct = len(set(tags.values()))
        if distinct > 1:
            has_tie = distinct < len(tags)
            has_too_many_codes = highest_form == Form.AMBIGUOUS_CODE and distinct > 2
            columns = () if has_tie or has_too_many_codes else tuple(tags)
            return Layout(first_row, width, columns, tuple(tags.values()))
        if highest_form == Form.WITH_REMARK and (sides := _source_and_target(roles, list(tags))):
            return Layout(first_row, width, sides)
    return None


def _role_columns(header: Cells) -> dict[Role, int]:
    """Returns the first column for each role that the header names."""
    columns: dict[Role, int] = {}
    for column, cell in enumerate(header):
        if role := headings.role(cell):
            columns.setdefault(role, column)
    return columns


def _source_and_target(
    roles: dict[Role, int], headed_by_language: list[int]
) -> tuple[int, int] | None:
    """Returns the text columns of a header such as `Source, Target` or `English, Translation`."""
    if Role.SOURCE not in roles and Role.TARGET not in roles:
        return None
    other_column = headed_by_language[0] if headed_by_language else None
    source = roles.get(Role.SOURCE, other_column)
    target = roles.get(Role.TARGET, other_column)
    if source is None or target is None:
        return None
    return source, target


def _languages_by_column(
    header: Cells, highest_form: Form, rows: Sequence[Cells]
) -> dict[int, str]:
    """Returns the language of each column that has the likeliest heading for its language."""
    found: dict[int, LanguageHeading] = {}
    for column, cell in enumerate(header):
        heading = headings.language_heading(cell)
        if not heading or heading.form > highest_form:
            continue
        if heading.form != Form.AMBIGUOUS_CODE or _has_letters(rows, column):
            found[column] = heading
    lowest_forms: dict[str, Form] = {}
    for form, tag in sorted(found.values()):
        lowest_forms.setdefault(base(tag), form)
    return {column: tag for column, (form, tag) in found.items() if form == lowest_forms[base(tag)]}


def _has_letters(rows: Sequence[Cells], column: int) -> bool:
    text = "".join(row[column] for row in rows if column < len(row))
    return any(map(str.isalpha, text))


def _is_header_a_phrase(sample: Sequence[Cells], layout: Layout, expected: Sequence[str]) -> bool:
    """Whether what looks like a header of codes is a row of short words, such as `my, mi`."""
    if all(find_language(tag, expected) for tag in layout.languages):
        return False
    *rows_above, header = sample[: layout.first_row]
    cells = [header[column].strip() for column in layout.text_columns]
    if not cells or not all(map(headings.could_be_code, cells)):
        return False
    continues_rows_above = filled_columns(header) in map(filled_columns, rows_above)
    are_words = all(map(_CODE_AND_WORD.fullmatch, cells))
    if not continues_rows_above and not are_words:
        return False
    rows_below = select_columns(sample[layout.first_row :], layout.text_columns)
    likely = (*expected, *layout.languages, "en")
    return detect_languages(rows_below[:_ROWS_TO_CONFIRM_HEADER], likely) != layout.languages


def _width(row: Cells) -> int:
    """Returns the number of cells up to the last that is filled."""
    return max(filled_columns(row)) + 1
