"""Styled text, and its way into messages that Telegram accepts. All escaping happens here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from bot.text.words import segments, sentences

MAX_UNITS = 4096
MAX_BYTES = 30_000  # markup included; Telegram's limit is 32,768
MAX_STYLED = 50  # a piece has up to two tags, and Telegram ignores all past 100


class Piece(NamedTuple):
    text: str
    opening: str = ""
    closing: str = ""

    def html(self) -> str:
        return self.opening + escape(self.text, quote=False) + self.closing


Text = Iterable[str | Piece]
Cutter = Callable[[str], list[str]]


def bold(text: str) -> Piece:
    return Piece(text, "<b>", "</b>")


def italic(text: str) -> Piece:
    return Piece(text, "<i>", "</i>")


def code(text: str) -> Piece:
    """Telegram copies it on a tap."""
    return Piece(text, "<code>", "</code>")


def spoiler(text: str) -> Piece:
    return Piece(text, "<tg-spoiler>", "</tg-spoiler>")


def link(text: str, url: str) -> Piece:
    return Piece(text, f'<a href="{escape(url)}">', "</a>")


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def units(text: str) -> int:
    """Length as Telegram's strictest count has it."""
    return len(text.encode("utf-16-le")) // 2


def messages(*blocks: Text) -> list[str]:
    """The blocks as HTML messages, a blank line apart. A block is split only if it must be."""
    parts = [_Part()]
    for block in blocks:
        pieces = [Piece(item) if isinstance(item, str) else item for item in block]
        if not (pieces := [piece for piece in pieces if piece.text]):
            continue
        if not parts[-1].pieces and parts[-1].take(pieces):
            continue
        if parts[-1].pieces:
            if parts[-1].take([Piece("\n\n"), *pieces]):
                continue
            parts.append(_Part())
        for piece in pieces:
            for bit in _bits(piece):
                if not parts[-1].take([bit]):
                    parts.append(_Part())
                    parts[-1].take([bit])
    return [part.html() for part in parts if any(piece.text.strip() for piece in part.pieces)]


class _Part:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self._load = (0, 0, 0)

    def take(self, pieces: list[Piece]) -> bool:
        """Adds all of the pieces, if they fit."""
        length, size, styled = self._load
        length += units("".join(piece.text for piece in pieces))
        size += len("".join(piece.html() for piece in pieces).encode())
        styled += sum(bool(piece.opening) for piece in pieces)
        if fits := length <= MAX_UNITS and size <= MAX_BYTES and styled <= MAX_STYLED:
            self._load = (length, size, styled)
            self.pieces += pieces
        return fits

    def html(self) -> str:
        return "".join(piece.html() for piece in self.pieces)


def _bits(piece: Piece) -> Iterator[Piece]:
    """Plain text flows on in the next message; styled text stays whole as far as it can."""
    stretch = ""
    for bit in _cut(piece.text):
        if stretch and (not piece.opening or units(stretch + bit) > MAX_UNITS):
            yield piece._replace(text=stretch)
            stretch = ""
        stretch += bit
    yield piece._replace(text=stretch)


def _cut(text: str, cutters: Sequence[Cutter] = (sentences, segments, list)) -> Iterator[str]:
    """Sentences; words where a sentence is longer than a message; letters where a word is."""
    for bit in cutters[0](text):
        yield from [bit] if units(bit) <= MAX_UNITS else _cut(bit, cutters[1:])
