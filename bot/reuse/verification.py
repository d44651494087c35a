"""Decides whether stored wording says what a message says, and nothing more."""

from collections.abc import Sequence

from bot.checks.meaning.comparison import Comparison
from bot.checks.size import comparable_size
from bot.notes import Note
from bot.records import Request
from bot.rules.name_leaks import NameLeakDetector

# A faithful translation is seldom this much longer or shorter than those of all engines.
MAX_SIZE_RATIO = 1.6
# Wording that the user did not type must be this close in meaning to some engine's text.
MIN_SIMILARITY = 0.5
COMPARED_ENGINES = 2  # for meaning, which costs time for each text
_QUESTION_MARKS = ("?", "？", "؟")


def objection(
    text: str,
    request: Request,
    engine_texts: Sequence[str],
    meanings: Comparison | None,
    is_users_own: bool,
) -> Note | None:
    """Returns why the engines don't bear the text out as a translation, or None if they do.

    This is stricter than the checks, because the text was written for another occasion. It is
    less so if `is_users_own`: the user chose all of the text for these very words.
    """
    if not engine_texts or text in engine_texts:
        return None
    # A capital may also mark a noun or a sentence's start, which the message would have too.
    capitalised = NameLeakDetector(request, "\n".join(engine_texts)).find(text)
    names = [
        word for word in capitalised if not (meanings and meanings.has_counterpart(text, word))
    ]
    if names:
        return Note("It has “{name}”, which the original doesn't.", name=min(names))
    language = request.pair.target
    size = comparable_size(text, language)
    sizes = [comparable_size(engine_text, language) for engine_text in engine_texts]
    if size > MAX_SIZE_RATIO * max(sizes):
        return Note("It seems to say more than the original.")
    if is_users_own:
        return None
    if size * MAX_SIZE_RATIO < min(sizes):
        return Note("It seems to say less than the original.")
    if all(map(_asks, (request.text, *engine_texts))) and not _asks(text):
        return Note("The original asks a question, and this doesn't.")
    best = engine_texts[:COMPARED_ENGINES]
    if meanings and all(meanings.similarity(text, each) < MIN_SIMILARITY for each in best):
        return Note("It seems to say something other than the original.")
    return None


def _asks(text: str) -> bool:
    return any(mark in text for mark in _QUESTION_MARKS)
