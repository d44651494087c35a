"""Carries a message's code, links and mentions over to its translations."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

import regex
from rapidfuzz.distance import Indel
from telegram import Message, MessageEntity

from bot.telegram.markup import Piece, bold, code, link
from bot.text.words import segments

# Telegram finds these again by itself, if their text is unchanged.
_FOUND_BY_TELEGRAM = {"url", "email", "mention", "hashtag", "cashtag", "bot_command"}
_UNTRANSLATED = _FOUND_BY_TELEGRAM | {"code", "pre", "text_mention"}
_LINK = "<a "


def read(message: Message, text: str) -> tuple[tuple[str, ...], list[Piece]]:
    """What must stay as it is in `text`, a part of the message; and what has a style to keep."""
    entities = message.parse_entities() if message.text else message.parse_caption_entities()
    inside = {entity: part.strip() for entity, part in entities.items() if part.strip() in text}
    verbatim = (part for entity, part in inside.items() if part and entity.type in _UNTRANSLATED)
    styled = (_styled(entity, part) for entity, part in inside.items() if part)
    return tuple(dict.fromkeys(verbatim)), list(dict.fromkeys(filter(None, styled)))


def has_spoiler(message: Message) -> bool:
    return any(entity.type == "spoiler" for entity in message.entities + message.caption_entities)


def links(marks: Iterable[Piece]) -> list[Piece]:
    """Each link on a line of its own, for where the text can't carry it."""
    found = (mark for mark in marks if mark.opening.startswith(_LINK))
    return [piece for mark in found for piece in (Piece("\n🔗 "), mark)]


def apply(text: str, marks: Sequence[Piece], unlike: str | None = None) -> list[Piece]:
    """The text with its marks, and in bold where it differs from `unlike`."""
    if not marks:
        return list(_differences(text, unlike))
    styles = [piece[1:] for piece in _differences(text, unlike) for _ in piece.text]
    reworded = []
    for mark in sorted(marks, key=lambda mark: len(mark.text)):
        found = _occurrences(mark.text, text)
        for start, end in found:
            styles[start:end] = [mark[1:]] * (end - start)
        # A link's label is translated with its sentence, so there may be no telling where it went.
        reworded += [] if found else links([mark])
    runs = groupby(zip(text, styles, strict=True), key=lambda letter: letter[1])
    return [Piece("".join(letter for letter, _ in run), *style) for style, run in runs] + reworded


def _styled(entity: MessageEntity, text: str) -> Piece | None:
    match entity.type:
        case "code":
            return code(text)
        case "pre" if entity.language:
            opening = f'<pre><code class="language-{escape(entity.language)}">'
            return Piece(text, opening, "</code></pre>")
        case "pre":
            return Piece(text, "<pre>", "</pre>")
        case "text_link" if entity.url:
            return link(text, entity.url)
        case "text_mention" if entity.user:
            return link(text, f"tg://user?id={entity.user.id}")
    return None


def _occurrences(part: str, text: str) -> list[tuple[int, int]]:
    """Where the part stands alone; failing that, as in Chinese, where it first stands at all."""
    alone = [match.span() for match in regex.finditer(rf"(?<!\w){regex.escape(part)}(?!\w)", text)]
    start = text.find(part)
    return alone or ([(start, start + len(part))] if start >= 0 else [])


def _differences(text: str, unlike: str | None) -> Iterator[Piece]:
    if unlike is None:
        yield Piece(text)
        return
    own = segments(text)
    visible = [i for i, segment in enumerate(own) if not segment.isspace()]
    other = [segment for segment in segments(unlike) if not segment.isspace()]
    done = 0
    for step in Indel.opcodes(other, [own[i] for i in visible]):
        if step.tag == "insert":
            start, end = visible[step.dest_start], visible[step.dest_end - 1] + 1
            yield Piece("".join(own[done:start]))
            yield bold("".join(own[start:end]))
            done = end
    yield Piece("".join(own[done:]))
