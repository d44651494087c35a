"""Divides styled text among as few messages as Telegram's limits allow."""

from collections.abc import Callable, Iterator, Sequence

from bot.telegram.delivery.markup import Paragraph, Piece
from bot.text import words

MAX_LENGTH = 4096  # in UTF-16 code units, without the tags
MAX_BYTES = 30_000  # with the tags; Telegram's limit is 32,768
MAX_STYLED_PIECES = 50  # a piece has up to two tags, and Telegram ignores all past 100

_BLANK_LINE = Piece("\n\n")
# From coarse to fine: into sentences, into words, into characters.
_SPLITTERS: Sequence[Callable[[str], list[str]]] = (words.sentences, words.split, list)


def to_messages(*paragraphs: Paragraph) -> list[str]:
    """Returns the paragraphs as HTML messages. A paragraph is split only if it fits in none."""
    messages = [_Draft()]
    for paragraph in paragraphs:
        pieces = [Piece(item) if isinstance(item, str) else item for item in paragraph]
        pieces = [piece for piece in pieces if piece.text]
        if pieces:
            _add_paragraph(messages, pieces)
    return [message.html for message in messages if message.text.strip()]


def utf16_length(text: str) -> int:
    """Returns the text's length in the strictest of the ways that Telegram counts it."""
    return len(text.encode("utf-16-le")) // 2


class _Draft:
    """A message that is being filled."""

    def __init__(self) -> None:
        self.text = ""
        self.html = ""
        self._styled_pieces = 0

    def try_add(self, pieces: list[Piece]) -> bool:
        """Adds the pieces if all of them fit. Returns whether they did."""
        text = self.text + "".join(piece.text for piece in pieces)
        html = self.html + "".join(piece.html() for piece in pieces)
        styled_pieces = self._styled_pieces + sum(piece.is_styled for piece in pieces)
        if (
            utf16_length(text) > MAX_LENGTH
            or len(html.encode()) > MAX_BYTES
            or styled_pieces > MAX_STYLED_PIECES
        ):
            return False
        self.text = text
        self.html = html
        self._styled_pieces = styled_pieces
        return True


def _add_paragraph(messages: list[_Draft], pieces: list[Piece]) -> None:
    """Adds a paragraph to the last message, or else appends the messages that it needs."""
    if messages[-1].text:
        if messages[-1].try_add([_BLANK_LINE, *pieces]):
            return
        messages.append(_Draft())
    if messages[-1].try_add(pieces):
        return
    for piece in pieces:
        for fragment in _fragments(piece):
            if not messages[-1].try_add([fragment]):
                messages.append(_Draft())
                messages[-1].try_add([fragment])


def _fragments(piece: Piece) -> Iterator[Piece]:
    """Yields the piece in parts between which a message may end.

    Plain text may break after any sentence. Styled text stays together as far as it fits.
    """
    fragment = ""
    for part in _split_to_fit(piece.text, _SPLITTERS):
        stays_together = piece.is_styled and utf16_length(fragment + part) <= MAX_LENGTH
        if fragment and not stays_together:
            yield piece.with_text(fragment)
            fragment = ""
        fragment += part
    yield piece.with_text(fragment)


def _split_to_fit(text: str, splitters: Sequence[Callable[[str], list[str]]]) -> Iterator[str]:
    """Yields the first splitter's parts. One that is longer than a message is split further."""
    split, *finer_splitters = splitters
    for part in split(text):
        if utf16_length(part) <= MAX_LENGTH:
            yield part
        else:
            yield from _split_to_fit(part, finer_splitters)
