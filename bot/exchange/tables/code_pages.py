"""Chooses the Windows code pages that suit a table's languages.

Left to choose from all code pages, charset-normalizer reads *très* as *trčs*.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import IO

from bot.exchange.context import ReadContext
from bot.exchange.tables import dialect, headings, layout
from bot.exchange.tables.cells import Cells
from bot.text.languages import INTERFACE_LANGUAGES, base, script

_SAMPLE_BYTES = 65_536

_WESTERN = "cp1252"
# The languages and scripts for which Windows uses another code page.
_USERS_OF_PAGE = {
    "cp1250": ("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr-Latn"),
    "cp1251": ("Cyrl",),
    "cp1253": ("Grek",),
    "cp1254": ("az", "tr"),
    "cp1255": ("Hebr",),
    "cp1256": ("Arab",),
    "cp1257": ("et", "lt", "lv"),
    "cp1258": ("vi",),
    "cp874": ("Thai",),
    "cp932": ("ja",),
    "cp949": ("ko",),
    "cp950": ("Hant",),
    "gb18030": ("Hans",),
}


def plausible(stream: IO[bytes], context: ReadContext) -> list[str]:
    """Returns the code pages of the table's languages, and of the language of its header.

    If the table names no languages, they are taken from the context.
    """
    stream.seek(0)
    lines = stream.read(_SAMPLE_BYTES).splitlines()[: layout.SAMPLE_ROWS]
    named_languages: list[str] = []
    header_languages: list[str] = []
    # A heading such as Русский is legible only in its own code page, so each one is tried.
    for page, separator in product([_WESTERN, *_USERS_OF_PAGE], dialect.SEPARATORS):
        table = dialect.split_sample([line.decode(page, "replace") for line in lines], separator)
        found = layout.with_header(table, context)
        if not found:
            continue
        labels = _language_labels(table, found)
        named_languages += found.languages
        named_languages += filter(None, map(headings.language, labels))
        if any(map(_is_known_and_not_ascii, [*labels, *found.header(table)])):
            header_languages += [tag for tag in INTERFACE_LANGUAGES if _pages([tag]) == [page]]
    text_languages = named_languages or context.pair or context.likely_languages
    return _pages([*text_languages, *header_languages])


def _language_labels(table: Sequence[Cells], found: layout.Layout) -> set[str]:
    """Returns the cells in which rows name their own languages."""
    labels: set[str] = set()
    for row in table[found.first_row :]:
        labels.update(row[column] for column in found.language_columns if column < len(row))
    return labels


def _is_known_and_not_ascii(label: str) -> bool:
    return not label.isascii() and bool(headings.language(label) or headings.role(label))


def _pages(tags: Iterable[str]) -> list[str]:
    """Returns the languages' code pages. English needs none of its own, as it fits in any."""
    pages = {_page(tag) for tag in tags if base(tag) != "en"}
    return sorted(pages) or [_WESTERN]


def _page(tag: str) -> str:
    for language_or_script in (tag, base(tag), script(tag)):
        for page, users in _USERS_OF_PAGE.items():
            if language_or_script in users:
                return page
    return _WESTERN
