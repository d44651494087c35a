"""Decides whether words copied from the message should have been translated.

Names, abbreviations and loanwords may stay, and so may a text in the target language.
"""

import re
from functools import cached_property

from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.checks.word_overlap import SENTENCE_WORDS, WORD, message_words, row_words
from bot.records import Pair
from bot.text import detection, scripts
from bot.text.languages import base, script

# For a row to be partly untranslated:
_MIN_COPIED_SHARE = 0.4  # of the message's words
_MIN_DISTINCT_ORDINARY_WORDS = 3

# By how much the source language's detection score must exceed the target's.
_MIN_LEAD = 1.5
_MIN_LEAD_IF_CAPITALISED = 3.0
_MIN_LEAD_IF_ALL_CAPITALISED = 5.0  # several words, which may be a name
_MAX_LAG = 3.0  # a language further behind the best one than this is ruled out

_WORD_AND_NUMBER = re.compile(r"[^\W\d][^\W\dA-Z]{3,}:? \W?\d[\W\dA-Z]*")


def needs_translation(message: ParsedMessage, has_translation: bool) -> bool:
    """Whether an exact copy of the message is an error.

    `has_translation` says whether some row has other words, in the target language.
    """
    if _all_words(message).need_translation(has_translation):
        return True
    return has_translation and _is_word_and_number(message)


@once_per_text
def is_partly_untranslated(row: ParsedRow) -> bool:
    """Whether the row has copied much of the message's running text, as opposed to its names."""
    words = row_words(row)
    if len(words.all) - len(words.new) < SENTENCE_WORDS:
        return False
    copied = _copied_runs(row)
    ordinary = _ordinary_words(copied)
    return (
        len(copied) >= _MIN_COPIED_SHARE * len(message_words(row.message).lowercase)
        and len(set(ordinary)) >= _MIN_DISTINCT_ORDINARY_WORDS
        and len(ordinary) > len(copied) / 2
        and _CopiedWords(copied, row.message.request.pair).need_translation(has_translation=True)
    )


class _CopiedWords:
    """Words that a row has taken over from the message, with their capitals."""

    def __init__(self, words: list[str], pair: Pair) -> None:
        # Abbreviations such as EUR are the same in every language.
        self._words = [word for word in words if not word.isupper()] or words
        self._text = " ".join(self._words)
        self._source, self._target = pair
        self._ordinary_count = len(_ordinary_words(self._words))
        self._is_clause = self._ordinary_count > 1 and len(self._words) >= SENTENCE_WORDS - 1
        self._is_in_target_script = scripts.share(self._text, self._target) > 0.5

    def need_translation(self, has_translation: bool) -> bool:
        """Whether the words can't stay. Less than a clause can, unless a row translates it."""
        if base(self._source) == base(self._target):
            return self._need_transliteration
        if self._are_in_foreign_script:
            return True
        return (self._is_clause or has_translation) and self._are_in_source_language

    @cached_property
    def _need_transliteration(self) -> bool:
        if script(self._source) == script(self._target):
            return False
        return scripts.is_wrong_script(self._text, self._target)

    @cached_property
    def _are_in_foreign_script(self) -> bool:
        """Whether the script is neither the target's nor Latin, in which many keep names."""
        return not self._is_in_target_script and scripts.share(self._text, "en") < 0.5

    @cached_property
    def _are_in_source_language(self) -> bool:
        scores = detection.scores(self._text)
        # A source language that the detector lacks counts as the best fit.
        source_score = scores.get(detection.label(self._source), 0)
        if not self._is_in_target_script:
            return self._is_clause or (source_score > -_MAX_LAG and not _is_name(self._words))
        # A target language that it lacks is ruled out, but only for a clause.
        default_score = -_MAX_LAG if self._is_clause else 0
        lead = source_score - scores.get(detection.label(self._target), default_score)
        if self._ordinary_count:
            return lead > _MIN_LEAD
        if len(self._words) == 1:
            return lead > _MIN_LEAD_IF_CAPITALISED
        return lead > _MIN_LEAD_IF_ALL_CAPITALISED


@once_per_text
def _all_words(message: ParsedMessage) -> _CopiedWords:
    return _CopiedWords(message_words(message).as_written, message.request.pair)


def _is_word_and_number(message: ParsedMessage) -> bool:
    """Whether the message is like "Room 12": too short to detect, but seldom a name."""
    source, target = message.request.pair
    return base(source) != base(target) and _WORD_AND_NUMBER.fullmatch(message.prose) is not None


def _copied_runs(row: ParsedRow) -> list[str]:
    """Returns the row's words that are in a run of three or more which the message has too."""
    words = WORD.findall(row.prose)
    message_trigrams = _message_trigrams(row.message)
    positions: set[int] = set()
    for start, trigram in enumerate(_trigrams([word.lower() for word in words])):
        if trigram in message_trigrams:
            positions.update(range(start, start + len(trigram)))
    return [words[position] for position in sorted(positions)]


@once_per_text
def _message_trigrams(message: ParsedMessage) -> set[tuple[str, str, str]]:
    return set(_trigrams(message_words(message).lowercase))


def _trigrams(words: list[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _ordinary_words(words: list[str]) -> list[str]:
    """Returns the words that are no name, initial or abbreviation, judging by their capitals."""
    return [word for word in words if len(word) > 1 and word == word.lower()]


def _is_name(words: list[str]) -> bool:
    """Whether the words are written like a name or an abbreviation: "ok", "iPhone", "New York"."""
    if len(words) > 1:
        return len(words) <= SENTENCE_WORDS and not _ordinary_words(words)
    [word] = words
    has_inner_capital = word[1:] != word[1:].lower()
    return len(word) <= 2 or has_inner_capital
