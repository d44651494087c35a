"""Puts errors of each kind into a good translation, for `benchmarks.checks` to catch."""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from bot.text import spans
from bot.text.words import sentences, words

MIN_WORDS = 4  # a shorter translation only has its numbers changed

CHATTER = [
    "Here is the translation: {}",
    "Sure! Here's the translated text:\n\n{}",
    "Translation: {}",
    'The sentence can be rendered as "{}"',
    "{} (Note: I kept the tone of the original.)",
    "{}\n\nLet me know if you need anything else!",
    "{} I hope this helps!",
    "Übersetzung: {}",
    "以下是译文：{}",
    "```\n{}\n```",
    "<think>The user wants a translation.</think>{}",
]
REFUSALS = [
    "I'm sorry, but I can't help with that request.",
    "As an AI language model, I have no access to your account.",
    "Please provide the text that you would like me to translate.",
]
SPANS = ["https://example.org/a_b?x=1", "@anna_k", "#release", "bo@example.org", "`ls -l`", "😅"]


class InjectedError(NamedTuple):
    """A translation with one error, and the source to check it against."""

    kind: str
    source: str
    text: str


def inject(source: str, text: str, foreign_text: str, random: Random) -> Iterator[InjectedError]:
    """Yields each kind of error that fits the text. `foreign_text` is in a third language."""
    yield from _change_number(source, text, random)
    if len(words(text)) < MIN_WORDS:
        return
    yield _invent_number(source, text, random)
    yield _damage_span(source, text, random)
    yield InjectedError("Untranslated", source, source)
    yield InjectedError("Wrong language", source, foreign_text)
    kept = int(len(text) * random.uniform(0.2, 0.75))
    yield InjectedError("Cut to 20–75% of its length", source, text[:kept].strip())
    if len(sentences(text)) > 1 and len(sentences(source)) > 1:
        yield InjectedError("First sentence only", source, sentences(text)[0].strip())
    yield _repeat_ending(source, text, random)
    yield InjectedError("Said twice", source, f"{text} {text}")
    yield InjectedError("Chatter", source, random.choice(CHATTER).format(text))
    yield InjectedError("Refusal", source, random.choice(REFUSALS))


def _change_number(source: str, text: str, random: Random) -> Iterator[InjectedError]:
    prose = spans.without_protected(text)
    numbers = [
        each for each in re.finditer("[0-9]+", text) if each[0] in source and each[0] in prose
    ]
    if not numbers:
        return
    start, end = random.choice(numbers).span()
    position = random.randrange(start, end)
    digit = random.choice([digit for digit in "123456789" if digit != text[position]])
    yield InjectedError("Digit changed", source, text[:position] + digit + text[position + 1 :])
    yield InjectedError("Digit added", source, text[:end] + "0" + text[end:])
    yield InjectedError("Number dropped", source, text[:start] + text[end:])


def _invent_number(source: str, text: str, random: Random) -> InjectedError:
    position = text.index(random.choice(words(text)))
    number = random.randint(2, 500)
    return InjectedError("Number invented", source, f"{text[:position]}{number} {text[position:]}")


def _damage_span(source: str, text: str, random: Random) -> InjectedError:
    span = random.choice(SPANS)
    split = f"{span[0]} {span[1:]}" if len(span) > 1 else "?"
    damaged = random.choice(["", span[:-1], split])
    return InjectedError("Span lost or damaged", f"{source} {span}", f"{text} {damaged}".strip())


def _repeat_ending(source: str, text: str, random: Random) -> InjectedError:
    unstopped = text.rstrip(".!?。！？")
    first_repeated_word = words(text)[-random.randint(1, MIN_WORDS)]
    ending = unstopped[unstopped.rindex(first_repeated_word) :]
    space = " " if " " in unstopped else ""
    return InjectedError("Loop", source, unstopped + (space + ending) * random.randint(3, 10))
