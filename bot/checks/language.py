"""Finds rows that are untranslated, in a third language or in the wrong script."""

from collections.abc import Sequence

from bot.checks import untranslated
from bot.checks.parsed_text import ParsedMessage, ParsedRow, once_per_text
from bot.checks.word_overlap import SENTENCE_WORDS, row_words
from bot.notes import Note
from bot.text import detection, languages, scripts

# A row passes without language detection if rows that passed have this share of its new words.
_MIN_ACCEPTED_SHARE = 0.6
_MAX_ABBREVIATION_LETTERS = 2

_UNTRANSLATED = Note("It was left untranslated.")


def check(message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
    """Reports each row that is not in the target language."""
    errors = _errors_of_changed_rows([row for row in rows if not row_words(row).is_copy])
    # An exact copy may be a name or a loanword. It is more suspect if another row translates it.
    has_translation = not all(errors.values())
    for row in rows:
        if row not in errors:
            is_wrong = untranslated.needs_translation(message, has_translation)
            errors[row] = [_UNTRANSLATED] if is_wrong else []
    return [errors[row] for row in rows]


def _errors_of_changed_rows(rows: Sequence[ParsedRow]) -> dict[ParsedRow, list[Note]]:
    """Returns the errors of rows whose words differ from the message's.

    Only new words are judged, since copied names and quotations say nothing of a row's language.
    """
    errors: dict[ParsedRow, list[Note]] = {}
    accepted_words: set[str] = set()
    for row in rows:
        new_words = row_words(row).new
        accepted = [word for word in new_words if word in accepted_words]
        if untranslated.is_partly_untranslated(row):
            errors[row] = [_UNTRANSLATED]
        elif len(accepted) >= _MIN_ACCEPTED_SHARE * len(new_words):
            errors[row] = []
        else:
            errors[row] = _wrong_language_or_script(row)
            if not errors[row] and len(new_words) >= SENTENCE_WORDS:
                accepted_words.update(new_words)
    return errors


@once_per_text
def _wrong_language_or_script(row: ParsedRow) -> list[Note]:
    """Reports a row if both its new words and all of its words are clearly foreign."""
    words = row_words(row)
    if _are_abbreviations(words.new) or _are_transliterated_names(words.new, row):
        return []
    samples = [" ".join(words.new)]
    if words.new != words.all:
        samples.append(" ".join(words.all))
    if all(detection.is_clearly_not(row.language, sample) for sample in samples):
        return [Note("It is in the wrong language.")]
    if all(scripts.is_wrong_script(sample, row.language) for sample in samples):
        return [Note("It is in the wrong script.")]
    return []


def _are_abbreviations(words: list[str]) -> bool:
    return words[0].isascii() and max(map(len, words)) <= _MAX_ABBREVIATION_LETTERS


def _are_transliterated_names(words: list[str], row: ParsedRow) -> bool:
    """Whether the words look like names from another script, which mislead the detector."""
    return (
        len(words) <= SENTENCE_WORDS
        and all(word.isascii() and word.title() in row.prose for word in words)
        and languages.script(row.message.language) != "Latn"
    )
