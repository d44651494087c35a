"""What the columns of a table mean, whether it came as text or as a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from bot.errors import StarlingError
from bot.exchange.formats import headings
from bot.exchange.formats.headings import ROLES, Form
from bot.exchange.formats.reading import Reading, Skip, locate, places
from bot.records import Pair, Phrase
from bot.text import languages

HEAD_ROWS = 200

_TITLE_ROWS = 3
_CLEAR_SHARE = 0.7
_CHECKED_ROWS = 30
# Codes that are also everyday words, so that a list of words may start with two of them.
_WORDS = re.compile(
    "a[mns]|be|d[ae]|e[lst]|h[aei]|i[nst]|ja|l[ao]|m[iy]|n[eo]|or|s[aeiou]|t[aeio]", re.IGNORECASE
)
# A spreadsheet runs a cell that starts so. An apostrophe in front keeps it text.
_FORMULA = re.compile(r"'*[-=+@\t\r＝＋－＠]")

Cells = Sequence[str]


@dataclass(frozen=True, slots=True)
class Layout:
    start: int  # the first row of phrases
    width: int
    texts: tuple[int, ...]  # none, if the header leaves a doubt
    tags: tuple[str, ...] = ()  # the language of each column of texts, where the header says
    stated: tuple[int, ...] = ()  # columns in which each row states its languages


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def header(head: Sequence[Cells], reading: Reading) -> Layout | None:
    """The layout that a header gives, below any title, or that rows stating their languages do."""
    full = (number for number, row in enumerate(head) if len(_filled(row)) > 1)
    for number in islice(full, _TITLE_ROWS + 1):
        layout = _stating(head, number) or _layout(head, number)
        if layout and not _is_phrase(head, layout, reading.pair or reading.usual):
            return layout
    return None


def commonest(head: Sequence[Cells]) -> tuple[tuple[int, ...], int]:
    """The columns that most rows fill, and how many rows do."""
    counts = Counter(filled for row in head if len(filled := _filled(row)) > 1)
    return counts.most_common(1)[0] if counts else ((), 0)


def read(rows: Iterable[tuple[int, Cells]], reading: Reading) -> Iterator[Phrase]:
    """Takes each row with its line number."""
    rows = iter(rows)
    first = list(islice(rows, HEAD_ROWS))
    head = [row for _, row in first]
    layout = header(head, reading) or _headless(head)
    if not layout.texts:
        raise StarlingError(
            "I can't tell which columns hold the phrases. Head each with its language, such as en."
        )
    tags = layout.tags
    if not tags and not layout.stated:
        tags = reading.pair or _direction(head[layout.start :], layout, reading.usual)
    elif tags and reading.pair and not locate(reading.pair, tags):
        raise StarlingError(
            "The header names other languages: {languages}.",
            languages=", ".join(map(languages.name, tags)),
        )
    language = lru_cache(maxsize=256)(headings.tag)
    for reading.line, row in chain(first[layout.start :], rows):
        if not any(map(str.strip, row)) or (layout.start and row == head[layout.start - 1]):
            continue
        if len(row) < layout.width:
            row = [*row, *[""] * (layout.width - len(row))]
        texts = [row[column] for column in layout.texts]
        if any(map(str.strip, row[layout.width :])):
            # An unquoted separator has cut a text in two, and nothing says which.
            reading.skip(Skip.RAGGED)
        elif not layout.stated:
            yield from reading.unit(tags, texts)
        elif pair := reading.stated(*(language(row[column]) for column in layout.stated)):
            source, target = map(_unguarded, texts)
            yield Phrase(pair, source, target, user=reading.user)


def _filled(row: Cells) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(row) if cell.strip())


def _unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _stating(head: Sequence[Cells], start: int) -> Layout | None:
    """Two languages on every row and no header, as in Google Translate's saved phrases."""
    first = head[start]
    stated = tuple(column for column, cell in enumerate(first) if headings.tag(cell))[:2]
    texts = tuple(column for column in _filled(first) if column not in stated)
    if len(stated) < 2 or len(texts) < 2:
        return None
    rows = [row for row in head[start:] if _filled(row) and row != first]
    count = sum(len({*map(headings.tag, row)} - {""}) == 2 for row in _cells(rows, stated))
    if 2 * count <= len(rows):
        return None
    return Layout(start, _filled(first)[-1] + 1, texts if len(texts) == 2 else (), stated=stated)


def _layout(head: Sequence[Cells], number: int) -> Layout | None:
    row, start = head[number], number + 1
    width = _filled(row)[-1] + 1
    roles = [headings.role(cell) for cell in row]
    named = {role: roles.index(role) for role in ROLES if role in roles}
    if len(named) == len(ROLES):
        found = tuple(named.values())
        return Layout(start, width, found[:2], stated=found[2:])
    sides = [named.get(role) for role in ROLES[:2]]
    # The less plain forms count only where nothing else heads two columns of phrases.
    for loosest in (Form.QUALIFIED, Form.ASIDE, Form.DOUBTFUL):
        tags = _languages(row, loosest, head[start:])
        count = len(set(tags.values()))
        if count > 1:
            clear = count == len(tags) and (count == 2 or loosest < Form.DOUBTFUL)
            return Layout(start, width, tuple(tags) if clear else (), tuple(tags.values()))
        if loosest == Form.QUALIFIED:
            others = iter(tags)  # as in `English, Translation`
            source, target = (next(others, None) if side is None else side for side in sides)
            if source is not None and target is not None and sides != [None, None]:
                return Layout(start, width, (source, target))
    return None


def _languages(row: Cells, loosest: Form, below: Sequence[Cells]) -> dict[int, str]:
    """For each language, the columns that name it most plainly."""
    found = {
        column: heading
        for column, cell in enumerate(row)
        if (heading := headings.heading(cell)) and heading.form <= loosest
        if heading.form < Form.DOUBTFUL or _has_words(below, column)
    }
    by_form = sorted(found.values(), reverse=True)
    plainest = {languages.base(tag): form for form, tag in by_form}
    return {c: tag for c, (form, tag) in found.items() if form == plainest[languages.base(tag)]}


def _has_words(rows: Sequence[Cells], column: int) -> bool:
    return any(char.isalpha() for (cell,) in _cells(rows, [column]) for char in cell)


def _is_phrase(head: Sequence[Cells], layout: Layout, expected: Sequence[str]) -> bool:
    """Whether what looks like a header of codes is a row of short words, such as `my, mi`."""
    if not layout.tags or all(places(tag, expected) for tag in layout.tags):
        return False
    *above, row = head[: layout.start]
    cells = [row[column].strip() for column in layout.texts]
    if not cells or not all(map(headings.is_code, cells)):
        return False
    if _filled(row) not in map(_filled, above) and not all(map(_WORDS.fullmatch, cells)):
        return False
    below = _cells(head[layout.start :], layout.texts)[:_CHECKED_ROWS]
    return _plainly(below, (*expected, *layout.tags, "en")) != layout.tags


def _headless(head: Sequence[Cells]) -> Layout:
    filled, count = commonest(head)
    # In a list of sentences, the few that hold a comma are not pairs.
    if len(filled) != 2 or 2 * count < sum(bool(_filled(row)) for row in head):
        return Layout(0, 0, ())
    return Layout(0, filled[-1] + 1, filled)


def _direction(head: Sequence[Cells], layout: Layout, usual: tuple[str, ...]) -> Pair:
    found = _plainly(_cells(head, layout.texts), usual) if len(usual) > 1 else ()
    if len({*found} & {*usual}) == 2:
        return Pair(*found)
    raise StarlingError(
        "I can't tell the file's languages. Head each column with its language, such as en."
    )


def _plainly(rows: Sequence[Cells], likely: tuple[str, ...]) -> tuple[str, ...]:
    """Each column's language, if most rows agree."""
    from bot.text import detection

    votes = Counter(tuple(detection.detect(text, likely) for text in row) for row in rows)
    return next((tags for tags, count in votes.items() if count >= _CLEAR_SHARE * len(rows)), ())


def _cells(rows: Sequence[Cells], columns: Sequence[int]) -> list[Cells]:
    return [[row[column] for column in columns] for row in rows if len(row) > max(columns)]
