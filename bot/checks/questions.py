"""Finds rows in which a language model answered a question instead of translating it."""

import re
from collections.abc import Sequence

from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.notes import Note

_MAX_QUESTION_SIZE = 80
# Japanese, Chinese and Korean can also ask with a particle before a full stop.
_QUESTION = re.compile(r"[?？؟]|[かの吗嗎呢까][。.]")


def check(row: ParsedRow, peers: Sequence[ParsedRow], _size_ratio: float) -> list[Note]:
    """Reports a statement in place of a simple question, if some peer kept the question."""
    if (
        _is_simple_question(row.message)
        and _is_statement(row)
        and any(peer.is_question for peer in peers)
    ):
        return [Note("The original asks a question, and this doesn't.")]
    return []


def _is_simple_question(message: ParsedMessage) -> bool:
    """Whether the message is a question of one short clause. Longer ones may be reworded."""
    return (
        message.is_question
        and message.sentence_count == 1
        and message.size < _MAX_QUESTION_SIZE
        and "," not in message.prose
    )


@once_per_text
def _is_statement(row: ParsedRow) -> bool:
    return row.has_final_stop and not row.is_question and not _QUESTION.search(row.prose)
