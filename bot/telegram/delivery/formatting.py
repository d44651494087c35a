"""Styles a translation: its message's code, links and mentions, and its differences in bold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import regex
from rapidfuzz.distance import Indel
from telegram import Message, MessageEntity

from bot.telegram.delivery import markup
from bot.telegram.delivery.markup import Piece
from bot.text.words import split

# Telegram recognises these entities by itself, provided that their text is unchanged.
_AUTOMATIC_ENTITIES = {"url", "email", "mention", "hashtag", "cashtag", "bot_command"}
_VERBATIM_ENTITIES = _AUTOMATIC_ENTITIES | {"code", "pre", "text_mention"}


def verbatim_parts(message: Message, text: str) -> tuple[str, ...]:
    """Returns what must not be translated in `text`, which is all or a part of the message."""
    parts = [part for entity, part in _entities(message, text) if entity.type in _VERBATIM_ENTITIES]
    return tuple(dict.fromkeys(parts))


def styled_parts(message: Message, text: str) -> list[Piece]:
    """Returns the code, links and mentions in `text`, which is all or a part of the message."""
    pieces = [_as_piece(entity, part) for entity, part in _entities(message, text)]
    return list(dict.fromkeys(piece for piece in pieces if piece))


def has_spoiler(message: Message) -> bool:
    return any(entity.type == "spoiler" for entity in message.entities + message.caption_entities)


def link_lines(formatting: Iterable[Piece]) -> list[Piece]:
    """Returns the links among the pieces, each on a new line."""
    lines = []
    for piece in formatting:
        if piece.is_link:
            lines += [Piece("\n🔗 "), piece]
    return lines


def apply(text: str, formatting: Sequence[Piece], compared_to: str | None = None) -> list[Piece]:
    """Returns the text with each formatted part in its style again.

    Words that `compared_to` lacks are bold. A link whose label is not in the text, because it was
    translated with its sentence, follows on a line of its own.
    """
    pieces = [Piece(text)] if compared_to is None else list(_bold_differences(text, compared_to))
    if not formatting:
        return pieces
    style_at: list[Piece] = []  # for each character, an empty piece in its style
    for piece in pieces:
        style_at += [piece.with_text("")] * len(piece.text)
    not_found = []
    # Longer parts go last, so that they win where one part contains another.
    for part in sorted(formatting, key=lambda part: len(part.text)):
        spans = _occurrences(part.text, text)
        for start, end in spans:
            style_at[start:end] = [part.with_text("")] * (end - start)
        if not spans:
            not_found.append(part)
    return [*_join_runs(text, style_at), *link_lines(not_found)]


def _entities(message: Message, text: str) -> Iterator[tuple[MessageEntity, str]]:
    """Yields each of the message's entities that occurs in `text`, with its own text."""
    entities = message.parse_entities() if message.text else message.parse_caption_entities()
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
