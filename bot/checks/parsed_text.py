"""The form in which checks see a message and its rows, and the cache for what they find there."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar

from bot.checks.size import comparable_size
from bot.notes import Note
from bot.records import Request
from bot.text import languages, spans

_FINAL_STOPS = ".!?…。！？؟।۔։።။;"
_QUESTION_MARKS = "?？؟;"  # Greek uses the semicolon
_AFTER_FINAL_STOP = " \"'”“’»«)]）」』*_"
_LANGUAGES_WITHOUT_FULL_STOP = ("th", "lo")
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_SENTENCE_BREAK = re.compile(rf"(?:[.!?؟।۔{_EMOJI}]\S?\s+|[。！？]|\n)(?=\W{{0,2}}\w)")


class ParsedText:
    """A message or a row, with its outline: its size, lines, sentences and final punctuation."""

    def __init__(self, text: str, prose: str, language: str) -> None:
        self.text = text
        self.prose = prose  # the text without its protected spans
        self.language = language
        self.lowercase = text.lower()
        self.size = comparable_size(prose, language)
        self.line_count = sum(1 for line in text.splitlines() if line.strip())
        self.sentence_count = len(_SENTENCE_BREAK.findall(text)) + 1

        last_character = prose.rstrip(_AFTER_FINAL_STOP)[-1:] or " "
        self.has_final_stop = last_character in _FINAL_STOPS
        self.is_question = last_character in _QUESTION_MARKS

        self.cache: dict[Callable[..., Any], Any] = {}  # filled by `once_per_text`

    @cached_property
    def sentence_breaks(self) -> list[int]:
        """The positions in `lowercase` at which the second and later sentences begin."""
        return [match.end() for match in _SENTENCE_BREAK.finditer(self.lowercase)]


class ParsedMessage(ParsedText):
    """The text that was to be translated, with its request."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.protected_spans = spans.protected(request.text, request.verbatim)
        prose = spans.remove(request.text, self.protected_spans)
        super().__init__(request.text, prose, request.pair.source)


class ParsedRow(ParsedText):
    """One translation of a message."""

    def __init__(self, text: str, message: ParsedMessage) -> None:
        # A changed link is one error. Its digits and letters must not cause further ones.
        prose = text
        if message.protected_spans:
            prose = spans.without_protected(text, message.request.verbatim)
        super().__init__(text, prose, message.request.pair.target)
        self.message = message

    @property
    def lacks_final_stop(self) -> bool:
        """Whether the message ends with a stop and the row doesn't, though its language has one."""
        return (
            self.message.has_final_stop
            and not self.has_final_stop
            and languages.base(self.language) not in _LANGUAGES_WITHOUT_FULL_STOP
        )


# A check returns a list of notes for each row.
Check = Callable[[ParsedMessage, Sequence[ParsedRow]], list[list[Note]]]

Text = TypeVar("Text", bound=ParsedText)
Result = TypeVar("Result")


def once_per_text(analyse: Callable[[Text], Result]) -> Callable[[Text], Result]:
    """Caches a function's result in the text that it is given, so that both are freed together."""

    @wraps(analyse)
    def cached(text: Text) -> Result:
        if analyse not in text.cache:
            text.cache[analyse] = analyse(text)
        result: Result = text.cache[analyse]
        return result

    return cached


def each_row(check_row: Callable[[ParsedRow], list[Note]]) -> Check:
    """Makes a check from a function that needs no other rows. It runs once for each text."""
    check_once = once_per_text(check_row)

    def check(_message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
        return [check_once(row) for row in rows]

    return check
