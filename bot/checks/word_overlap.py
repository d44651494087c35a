"""Tells the words that a row shares with the message from its new ones."""

import re
from typing import NamedTuple

from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.text.scripts import COMBINING_MARKS, UNSPACED

# A run of letters. In a script without spaces, that is a whole clause.
WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W\d_{UNSPACED}]+|(?![{UNSPACED}])[{COMBINING_MARKS}])++")
SENTENCE_WORDS = 4  # fewer words than this may well be a name or a loanword


class MessageWords(NamedTuple):
    """The words of a message's prose."""

    as_written: list[str]
    lowercase: list[str]
    distinct: set[str]  # in lower case


class RowWords(NamedTuple):
    """The words of a row's prose, in lower case."""

    all: list[str]
    new: list[str]  # those that the message lacks
    is_copy: bool  # whether they are exactly the message's words


@once_per_text
def message_words(message: ParsedMessage) -> MessageWords:
    as_written = WORD.findall(message.prose)
    lowercase = [word.lower() for word in as_written]
    return MessageWords(as_written, lowercase, set(lowercase))


@once_per_text
def row_words(row: ParsedRow) -> RowWords:
    message = message_words(row.message)
    words = WORD.findall(row.prose.lower())
    new_words = [word for word in words if word not in message.distinct]
    return RowWords(words, new_words, is_copy=bool(words) and words == message.lowercase)
