"""What the columns of a table mean, whether it came as text or as a spreadsheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from bot.corpus.formats.reading import Reading, Skip, language, locate
from bot.notes import StarlingError
from bot.records import Pair, Phrase
from bot.text import languages

HEAD_ROWS = 200
NAMES = ("source", "target", "source_language", "target_language")

_TITLE_ROWS = 3
_CLEAR_SHARE = 0.7
_SYNONYMS = {
    synonym: name
    for name, synonyms in zip(
        NAMES,
        (
            "source source_text src original text front term word phrase",
            "target target_text tgt trg translation back",
            "source_language source_lang src_lang from",
            "target_language target_lang tgt_lang to",
        ),
        strict=True,
    )
    for synonym in synonyms.split()
}
# Codes of Indonesian, Norwegian and so on, which more often head a column of something else.
_DOUBTFUL = {"id", "no", "nr", "cat", "src", "to"}
# A spreadsheet runs a cell that starts so. An apostrophe in front keeps it text.
_FORMULA = re.compile(r"'*[-=+@\t\r＝＋－＠]")

Cells = Sequence[str]


@dataclass(frozen=True, slots=True)
class Layout:
    start: int  # the first row of phrases
    width: int
    texts: tuple[int, ...]
    tags: tuple[str, ...] = ()  # the language of each column of texts, where the header says
    stated: tuple[int, ...] = ()  # columns in which each row states its languages


def guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def header(head: Sequence[Cells]) -> Layout | None:
    """The layout that a header gives, below any title."""
    full = (number for number, row in enumerate(head) if len(_filled(row)) > 1)
    for number in islice(full, _TITLE_ROWS + 1):
        if layout := _layout(head[number], number + 1):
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
    layout = header(head) or _headless(head)
    tags = layout.tags
    if not tags and not layout.stated:
        tags = reading.pair or _direction(head[layout.start :], layout, reading.usual)
    elif tags and reading.pair and not locate(reading.pair, tags):
        raise StarlingError(
            "The header names other languages: {languages}.",
            languages=", ".join(map(languages.name, tags)),
        )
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
        elif pair := reading.stated(*(row[column] for column in layout.stated)):
            source, target = map(_unguarded, texts)
            yield Phrase(pair, source, target, user=reading.user)


def _filled(row: Cells) -> tuple[int, ...]:
    return tuple(column for column, cell in enumerate(row) if cell.strip())


def _unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _layout(row: Cells, start: int) -> Layout | None:
    width = _filled(row)[-1] + 1
    labels = ["_".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in row]
    roles = [_SYNONYMS.get(label) for label in labels]
    named = tuple(roles.index(name) for name in NAMES if name in roles)
    if len(named) == len(NAMES):
        return Layout(start, width, named[:2], stated=named[2:])
    tags = {column: tag for column, cell in enumerate(row) if (tag := heading(cell))}
    sure = {column: tag for column, tag in tags.items() if labels[column] not in _DOUBTFUL}
    for found in (sure, tags):
        if len(set(found.values())) > 1:
            return Layout(start, width, tuple(found), tuple(found.values()))
    return Layout(start, width, named[:2]) if {"source", "target"} <= set(roles) else None


def heading(cell: str) -> str | None:
    """The language of a column headed `de`, `German`, `German (de-AT)` or `Target (German)`."""
    cell = cell.strip().rstrip(":")
    outside, _, inside = cell.removesuffix(")").partition("(")
    plain, detail = language(outside), language(inside)
    if plain and detail and languages.base(detail) != languages.base(plain):
        detail = None
    regional = language(f"{plain}-{inside}") if plain and len(inside) == 2 and not detail else None
    return language(cell) or detail or regional or plain


def _headless(head: Sequence[Cells]) -> Layout:
    filled, count = commonest(head)
    # In a list of sentences, the few that hold a comma are not pairs.
    if len(filled) != 2 or 2 * count < sum(bool(_filled(row)) for row in head):
        raise StarlingError(
            "I can't tell which columns hold the phrases. Head each with its language, such as en."
        )
    return Layout(0, filled[-1] + 1, filled)


def _direction(head: Sequence[Cells], layout: Layout, usual: tuple[str, ...]) -> Pair:
    """The usual languages, if most rows are plainly in them, and all the same way round."""
    from bot.text import detection

    rows = [[row[column] for column in layout.texts] for row in head if len(row) >= layout.width]
    if rows and len(usual) > 1:
        votes = Counter(tuple(detection.direction(text, usual) for text in r) for r in rows)
        (source, target), count = votes.most_common(1)[0]
        if count >= _CLEAR_SHARE * len(rows) and source != target and {source, target} <= {*usual}:
            return Pair(source, target)
    raise StarlingError(
        "I can't tell the file's languages. Head each column with its language, such as en."
    )
