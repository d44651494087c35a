"""Styled text, and its HTML form. All escaping happens here."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

STRIKETHROUGH = "s"
BOLD = "b"
ITALIC = "i"
UNDERLINE = "u"


class Piece(NamedTuple):
    """A run of text in one style, with the HTML tags that go around it.

    Stored digests of messages include its `repr`, so its name and its fields' names must stay.
    """

    text: str
    opening: str = ""
    closing: str = ""

    @property
    def is_styled(self) -> bool:
        return bool(self.opening)

    @property
    def is_link(self) -> bool:
        return self.opening.startswith("<a ")

    @property
    def is_verbatim(self) -> bool:
        """Whether it is code, a link or a mention, as opposed to plain or emphasised text."""
        return self.is_link or self.opening.startswith(("<code", "<pre"))

    def has_tag(self, tag: str) -> bool:
        return f"<{tag}>" in self.opening

    def with_tag(self, tag: str) -> "Piece":
        """Returns the piece with a further style inside those that it has."""
        return Piece(self.text, f"{self.opening}<{tag}>", f"</{tag}>{self.closing}")

    def with_text(self, text: str) -> "Piece":
        """Returns another text in the same style."""
        return Piece(text, self.opening, self.closing)

    def html(self) -> str:
        return self.opening + escape(self.text, quote=False) + self.closing


# Plain and styled text. In a message, a blank line stands between two paragraphs.
Paragraph = Iterable[str | Piece]


def bold(text: str) -> Piece:
    return Piece(text, "<b>", "</b>")


def italic(text: str) -> Piece:
    return Piece(text, "<i>", "</i>")


def code(text: str) -> Piece:
    """Returns the text as inline code, which Telegram copies on a tap."""
    return Piece(text, "<code>", "</code>")


def code_block(text: str, language: str | None) -> Piece:
    if language:
        return Piece(text, f'<pre><code class="language-{escape(language)}">', "</code></pre>")
    return Piece(text, "<pre>", "</pre>")


def spoiler(text: str) -> Piece:
    return Piece(text, "<tg-spoiler>", "</tg-spoiler>")


def link(text: str, url: str) -> Piece:
    return Piece(text, f'<a href="{escape(url)}">', "</a>")


def mention(text: str, user_id: int) -> Piece:
    return link(text, f"tg://user?id={user_id}")


def truncate(text: str, length: int) -> str:
    """Returns at most `length` characters of the text, ending in … if it was longer."""
    return text if len(text) <= length else text[: length - 1] + "…"
