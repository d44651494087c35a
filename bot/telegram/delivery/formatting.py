"""Styles a translation: its message's code, links and emphasis, and its differences in bold.

A message's formatting is a list of pieces: its code, links and mentions, and then, if it has any
emphasis, its whole text in runs of one style. The runs say which of two equal words is meant.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

import regex
from rapidfuzz.distance import Indel
from telegram import Message, MessageEntity

from bot.telegram.delivery import emphasis, markup
from bot.telegram.delivery.emphasis import Placement
from bot.telegram.delivery.markup import BOLD, ITALIC, STRIKETHROUGH, UNDERLINE, Piece
from bot.text.words import split

# Telegram recognises these entities by itself, provided that their text is unchanged.
_AUTOMATIC_ENTITIES = {"url", "email", "mention", "hashtag", "cashtag", "bot_command"}
_VERBATIM_ENTITIES = _AUTOMATIC_ENTITIES | {"code", "pre", "text_mention"}
# The most important comes first.
_EMPHASIS_TAGS = {
    "strikethrough": STRIKETHROUGH,
    "bold": BOLD,
    "italic": ITALIC,
    "underline": UNDERLINE,
}
MAX_TAGS = 2  # on one piece; `splitting` counts on that to keep within Telegram's limit


def verbatim_parts(message: Message, text: str) -> tuple[str, ...]:
    """Returns what must not be translated in `text`, which is all or a part of the message."""
    parts = [part for entity, part in _entities(message, text) if entity.type in _VERBATIM_ENTITIES]
    return tuple(dict.fromkeys(parts))


def styled_parts(message: Message, text: str) -> list[Piece]:
    """Returns the formatting of `text`, which is all or a part of the message."""
    pieces = [_as_piece(entity, part) for entity, part in _entities(message, text)]
    verbatim = dict.fromkeys(piece for piece in pieces if piece)
    return [*verbatim, *_emphasis_runs(message, text)]


def has_spoiler(message: Message) -> bool:
    return any(entity.type == "spoiler" for entity in message.entities + message.caption_entities)


def link_lines(formatting: Iterable[Piece]) -> list[Piece]:
    """Returns the links among the pieces, each on a new line."""
    lines = []
    for piece in formatting:
        if piece.is_link:
            lines += [Piece("\n🔗 "), piece]
    return lines


def has_strikethrough(formatting: Iterable[Piece]) -> bool:
    return any(piece.has_tag(STRIKETHROUGH) for piece in formatting)


def unmarked_strikethrough(text: str, formatting: Sequence[Piece]) -> list[str]:
    """Returns the message's struck-out phrases that can't be struck out in this translation."""
    return _place(STRIKETHROUGH, text, formatting).not_found


def apply(text: str, formatting: Sequence[Piece], compared_to: str | None = None) -> list[Piece]:
    """Returns the text with each formatted part in its style again.

    With `compared_to`, bold marks the words that it lacks, and nothing else. A link whose label is
    not in the text, because it was translated with its sentence, follows on a line of its own.
    """
    differences = [Piece(text)] if compared_to is None else _bold_differences(text, compared_to)
    if not formatting:
        return list(differences)
    positions = {tag: _place(tag, text, formatting).positions for tag in _EMPHASIS_TAGS.values()}
    if compared_to is not None:
        positions[BOLD] = _positions_with(BOLD, differences)

    style_at = [Piece("")] * len(text)  # for each character, an empty piece in its style
    not_found = []
    verbatim = [part for part in formatting if part.is_verbatim]
    # Longer parts go last, so that they win where one part contains another.
    for part in sorted(verbatim, key=lambda part: len(part.text)):
        spans = _occurrences(part.text, text)
        for start, end in spans:
            style_at[start:end] = [part.with_text("")] * (end - start)
        if not spans:
            not_found.append(part)
    for tag, styled in positions.items():
        for position in styled:
            style_at[position] = _emphasised(style_at[position], tag)
    return [*_join_runs(text, style_at), *link_lines(not_found)]


def hide(text: str, formatting: Sequence[Piece]) -> list[Piece]:
    """Returns the text as a spoiler. Of its formatting, only the strikethrough stays."""
    style_at = [markup.spoiler("")] * len(text)
    for position in _place(STRIKETHROUGH, text, formatting).positions:
        style_at[position] = style_at[position].with_tag(STRIKETHROUGH)
    return list(_join_runs(text, style_at))


def _emphasised(style: Piece, tag: str) -> Piece:
    """Returns the style with the tag added, as far as Telegram can show both."""
    is_code = style.is_verbatim and not style.is_link
    if is_code:  # it takes no other style, and gives way only where the meaning depends on it
        return Piece("").with_tag(tag) if tag == STRIKETHROUGH else style
    return style.with_tag(tag) if style.opening.count("<") < MAX_TAGS else style


def _place(tag: str, text: str, formatting: Sequence[Piece]) -> Placement:
    """Returns where one kind of the message's emphasis goes in a translation."""
    runs = [piece for piece in formatting if not piece.is_verbatim]
    styled = _positions_with(tag, runs)
    if not styled:
        return Placement(set(), [])
    return emphasis.place("".join(run.text for run in runs), styled, text)


def _positions_with(tag: str, pieces: Iterable[Piece]) -> set[int]:
    """Returns the positions of the characters that have the tag, in the pieces' joined text."""
    positions: set[int] = set()
    start = 0
    for piece in pieces:
        if piece.has_tag(tag):
            positions.update(range(start, start + len(piece.text)))
        start += len(piece.text)
    return positions


def _emphasis_runs(message: Message, text: str) -> list[Piece]:
    """Returns all of `text` in runs of one style, or nothing if it has no emphasis."""
    entities = _parse_entities(message, _EMPHASIS_TAGS)
    whole = message.text or message.caption or ""
    text_start = whole.rfind(text)
    if not entities or text_start < 0:
        return []
    style_at = [Piece("")] * len(whole)
    for entity, part in entities.items():
        # Telegram's offsets count UTF-16 code units.
        start = len(whole.encode("utf-16-le")[: 2 * entity.offset].decode("utf-16-le"))
        for position in range(start, start + len(part)):
            style_at[position] = style_at[position].with_tag(_EMPHASIS_TAGS[entity.type])
    runs = list(_join_runs(text, style_at[text_start : text_start + len(text)]))
    return runs if any(run.is_styled for run in runs) else []


def _parse_entities(message: Message, types: Collection[str]) -> dict[MessageEntity, str]:
    """Returns the text of each entity of these types, in the message's text or its caption."""
    if message.text:
        return message.parse_entities(list(types))
    return message.parse_caption_entities(list(types))


def _entities(message: Message, text: str) -> Iterator[tuple[MessageEntity, str]]:
    """Yields the message's code, links and mentions that occur in `text`, with their own text."""
    entities = _parse_entities(message, {*_VERBATIM_ENTITIES, "text_link"})
    for entity, padded_part in entities.items():
        part = padded_part.strip()
        if part and part in text:
            yield entity, part


def _as_piece(entity: MessageEntity, text: str) -> Piece | None:
    """Returns the text in the entity's style, or None if translations don't keep that style."""
    match entity.type:
        case "code":
            return markup.code(text)
        case "pre":
            return markup.code_block(text, entity.language)
        case "text_link" if entity.url:
            return markup.link(text, entity.url)
        case "text_mention" if entity.user:
            return markup.mention(text, entity.user.id)
    return None


def _occurrences(part: str, text: str) -> list[tuple[int, int]]:
    """Returns the spans where `part` is a whole word, or else, as in Chinese, its first span."""
    whole_words = regex.finditer(rf"(?<!\w){regex.escape(part)}(?!\w)", text)
    if spans := [match.span() for match in whole_words]:
        return spans
    start = text.find(part)
    return [(start, start + len(part))] if start >= 0 else []


def _join_runs(text: str, style_at: Iterable[Piece]) -> Iterator[Piece]:
    """Yields a piece for each run of characters that have the same style."""
    start = 0
    for style, run in groupby(style_at):
        end = start + len(list(run))
        yield style.with_text(text[start:end])
        start = end


def _bold_differences(text: str, other: str) -> Iterator[Piece]:
    """Yields the text in pieces, in bold where a word-by-word diff finds it added to `other`."""
    tokens = split(text)
    word_positions = [position for position, token in enumerate(tokens) if not token.isspace()]
    words = [tokens[position] for position in word_positions]
    other_words = [token for token in split(other) if not token.isspace()]
    done = 0
    for change in Indel.opcodes(other_words, words):
        if change.tag == "insert":
            start = word_positions[change.dest_start]
            end = word_positions[change.dest_end - 1] + 1
            yield Piece("".join(tokens[done:start]))
            yield markup.bold("".join(tokens[start:end]))
            done = end
    yield Piece("".join(tokens[done:]))
