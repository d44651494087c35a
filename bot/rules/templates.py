"""Learns templates: rules from one phrase, with variables for the values and names it copies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from bot.records import Phrase
from bot.rules import patterns, variables
from bot.rules.patterns import Rule
from bot.rules.tokenising import TokenisedText, looks_like_name, tokenise, value_spans
from bot.rules.variables import COPIES, FINAL_PUNCTUATION, NAME, SWAPPED_COPIES, VALUE
from bot.text import chunks, spans, words
from bot.text.spans import Span

MAX_CHUNK_CHARACTERS = 600  # in a template's source
MAX_PHRASE_CHARACTERS = 4_096  # in a source that is learned from: one Telegram message
MIN_NAME_LETTERS = 3  # a shorter word turns up inside others by chance

_INSIDE_WORD = regex.compile(r"(?<=\p{LC})\p{LC}")
_NOT_DIGIT = regex.compile(r"\D")
_HALF_DAY_TIME = regex.compile(r"(?i)\d[\d:.]* ?[ap]\.?m\b")
_TIME_OF_DAY = regex.compile(r"\d\d?(?:[:.h]\d\d)?")


class _Slot(NamedTuple):
    """A value or a name in the source, which becomes a variable if the target copies it."""

    start: int  # in tokens
    end: int
    variable: str  # VALUE or NAME
    text: str


def from_phrase(phrase: Phrase) -> list[Rule]:
    """Returns the templates for the whole phrase and for each of its chunks."""
    if len(phrase.source) > MAX_PHRASE_CHARACTERS:
        return []
    names = _copied_names(phrase)
    templates: list[Rule] = []
    for source, target in chunks.aligned(phrase.source, phrase.target, phrase.pair.source):
        # A name from another chunk of the source would be learned as fixed wording.
        has_name_from_elsewhere = any(name in target and name not in source for name in names)
        if len(source) <= MAX_CHUNK_CHARACTERS and not has_name_from_elsewhere:
            templates += from_example(source, target.strip(), phrase.id)
    return templates


def _copied_names(phrase: Phrase) -> set[str]:
    """Returns the source's capitalised words, but for its first, that the target has too."""
    return {
        word
        for word in words.words(phrase.source)[1:]
        if looks_like_name(word) and len(word) >= MIN_NAME_LETTERS and word in phrase.target
    }


def from_example(source: str, target: str, phrase: int) -> Iterator[Rule]:
    """Yields the templates for one chunk or sentence of a phrase, given with its translation."""
    if variables.has_variable(source + target):
        return
    text = tokenise(source)
    if not text.written or not _has_letter_or_digit(target):
        return
    target = _with_punctuation_variable(source, target)
    if template := _generalise(text, text.name_spans(start=1), target, phrase):
        yield template
    # A first word that is copied may be a name, or only a word like “OK”, so learn both.
    first_word = text.written[0]
    if looks_like_name(first_word) and first_word in target:
        template = _generalise(text, text.name_spans(start=0), target, phrase)
        if template and template.source[0] == NAME:
            yield template


def _with_punctuation_variable(source: str, target: str) -> str:
    """Returns the target with a variable for its final punctuation, if that is the source's."""
    punctuation = variables.final_punctuation(source)
    if punctuation != variables.final_punctuation(target):
        return target
    if punctuation or target[-1:].islower():
        return target.removesuffix(punctuation) + FINAL_PUNCTUATION
    return target


def _generalise(text: TokenisedText, names: list[Span], target: str, phrase: int) -> Rule | None:
    """Returns the template, or None if it could carry this phrase's values into other messages."""
    target_values = {(start, end): target[start:end] for start, end in value_spans(target)}
    slots = _slots(text, names, target)
    exchangeable = [slot for slot in slots if not _is_hour_of_half_day(slot, text)]
    copied, copies = _find_copies(exchangeable, target, target_values)
    if len(spans.merged(copies)) < len(copies):
        return None  # two copies overlap

    fixed_values = [slot.text for slot in slots if slot.variable == VALUE and slot not in copied]
    if any(" " in value for value in fixed_values):
        return None  # a source is stored with spaces between its tokens
    new_values = [
        value
        for span, value in target_values.items()
        if span not in copies and value not in fixed_values and _has_letter_or_digit(value)
    ]
    if not _only_restate(new_values, fixed_values):
        return None

    source = list(text.normalised)
    for slot in reversed(copied):
        source[slot.start : slot.end] = [slot.variable]
    if not any(token[0].isalpha() for token in source):
        return None
    for (start, end), variable in sorted(copies.items(), reverse=True):
        target = target[:start] + variable + target[end:]

    if NAME in source:
        index_pattern = patterns.with_name_variables(text, names)
    elif copied:
        index_pattern = text.masked
    else:
        index_pattern = text.normalised
    return Rule(tuple(source), target, index_pattern, phrase)


def _slots(text: TokenisedText, names: Sequence[Span], target: str) -> list[_Slot]:
    """Returns the source's values and names, in order."""
    slots = [
        _Slot(position, position + 1, VALUE, text.written[position])
        for position, token in enumerate(text.masked)
        if token == VALUE
    ]
    for start, end in names:
        # A title, like that of “Mr Smith”, is translated and so is no part of the name.
        while start < end - 1 and text.written[start] not in target:
            start += 1
        slots.append(_Slot(start, end, NAME, " ".join(text.written[start:end])))
    return sorted(slots)


def _is_hour_of_half_day(slot: _Slot, text: TokenisedText) -> bool:
    """Whether it is a time such as “6 pm”, whose translation may name the part of the day."""
    return bool(_HALF_DAY_TIME.match(" ".join(text.normalised[slot.start : slot.end + 1])))


def _find_copies(
    slots: Sequence[_Slot], target: str, target_values: Mapping[Span, str]
) -> tuple[list[_Slot], dict[Span, str]]:
    """Returns the slots that the target copies, and the variable for each copy by its range."""
    copied: list[_Slot] = []
    copies: dict[Span, str] = {}
    for slot in slots:
        number = len(copied)
        if number == len(COPIES):
            break
        if _is_repeated(slot, slots):
            continue  # nothing tells which copy belongs to which occurrence
        if slot.variable == VALUE:
            found = _copies_of_value(slot.text, target_values, number)
        else:
            found = dict.fromkeys(_copies_of_name(slot.text, target), COPIES[number])
        if found:
            copied.append(slot)
            copies |= found
    return copied, copies


def _is_repeated(slot: _Slot, slots: Sequence[_Slot]) -> bool:
    others = (other.text for other in slots if other is not slot)
    return any(slot.text == other or slot.text in other.split() for other in others)


def _copies_of_value(value: str, target_values: Mapping[Span, str], number: int) -> dict[Span, str]:
    swapped = variables.swap_separators(value)
    copies = {}
    for span, target_value in target_values.items():
        if target_value == value:
            copies[span] = COPIES[number]
        elif target_value == swapped:
            copies[span] = SWAPPED_COPIES[number]
    return copies


def _copies_of_name(name: str, target: str) -> list[Span]:
    """Returns where the target has the name, or nothing if it also has a part or another form.

    That part or form would stay in the template, and name the wrong person.
    """
    found = list(_occurrences(name, target))
    stems = [word[:-1] for word in name.split()]
    if any(target.count(stem) != len(found) for stem in stems):
        return []
    if any(_INSIDE_WORD.match(target, edge) for span in found for edge in span):
        return []
    return found


def _occurrences(part: str, text: str) -> Iterator[Span]:
    start = text.find(part)
    while start >= 0:
        end = start + len(part)
        yield start, end
        start = text.find(part, end)


def _only_restate(new_values: Sequence[str], fixed_values: Sequence[str]) -> bool:
    """Whether each value that only the target has can stand for a fixed number of the source.

    It can if it has the same digits, or is a time of day, as “19” is for “7 pm”.
    """
    fixed_digits = [_digits(value) for value in fixed_values if not spans.protected(value)]
    if len(new_values) > len(fixed_digits) or any(map(spans.protected, new_values)):
        return False
    return all(
        _TIME_OF_DAY.fullmatch(value) or _digits(value) in fixed_digits for value in new_values
    )


def _digits(value: str) -> str:
    return _NOT_DIGIT.sub("", value)


def _has_letter_or_digit(text: str) -> bool:
    return any(map(str.isalnum, text))
