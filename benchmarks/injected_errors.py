"""Puts errors of each kind into a good translation, for `benchmarks.checks` to catch."""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from babel.dates import get_month_names
from babel.units import format_unit

from bot.checks import negation_words
from bot.records import Pair
from bot.text import spans
from bot.text.languages import base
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
PLACEHOLDERS = ["{name}", "{0}", "{{name}}", "%s", "%(owner)s", "%1$d", "${name}"]
UNITS = ["length-foot", "length-meter", "mass-milligram", "mass-gram", "volume-liter"]
CURRENCY_SYMBOLS = "$€£¥"
NAMES = ["Martinez", "Johnson", "Kowalski", "Tanaka"]


class InjectedError(NamedTuple):
    """A translation with one error, and the source to check it against."""

    kind: str
    source: str
    text: str
    right_text: str | None = None  # a rival row, for the kinds that mostly need one


def inject(
    pair: Pair, source: str, text: str, foreign_text: str, random: Random
) -> Iterator[InjectedError]:
    """Yields each kind of error that fits the text. `foreign_text` is in a third language."""
    yield from _change_number(source, text, random)
    yield from _swap_numbers(source, text, random)
    if len(words(text)) < MIN_WORDS:
        return
    yield _invent_number(source, text, random)
    yield _damage_span("Span lost or damaged", random.choice(SPANS), source, text, random)
    yield _damage_span("Placeholder damaged", random.choice(PLACEHOLDERS), source, text, random)
    yield from _change_quantity(pair, source, text, random)
    yield from _change_month(pair, source, text, random)
    yield from _drop_negation(pair, source, text)
    yield from _change_name(source, text, random)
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


def _swap_numbers(source: str, text: str, random: Random) -> Iterator[InjectedError]:
    numbers = sorted(set(re.findall(r"(?<!\S)[0-9]+(?= )", text)) & set(words(source)))
    if len(numbers) > 1:
        first, second = random.sample(numbers, 2)
        replacements = {first: second, second: first}
        swapped = re.sub("[0-9]+", lambda number: replacements.get(number[0], number[0]), text)
        yield InjectedError("Numbers swapped", source, swapped, right_text=text)


def _change_quantity(pair: Pair, source: str, text: str, random: Random) -> Iterator[InjectedError]:
    """Adds a quantity to both texts, with another unit or currency in the translation."""
    number = random.randint(3, 500)
    right, wrong = (
        format_unit(number, unit, random.choice(["long", "short"]), locale=base(language))
        for unit, language in zip(random.sample(UNITS, 2), pair, strict=True)
    )
    yield InjectedError("Unit changed", f"{right}: {source}", f"{wrong}: {text}")
    right, wrong = random.sample(CURRENCY_SYMBOLS, 2)
    yield InjectedError(
        "Currency changed", f"{right}{number}: {source}", f"{number} {wrong}: {text}"
    )


def _change_month(pair: Pair, source: str, text: str, random: Random) -> Iterator[InjectedError]:
    right, wrong = (
        get_month_names(locale=base(language))[month]
        for month, language in zip(random.sample(range(1, 13), 2), pair, strict=True)
    )
    yield InjectedError("Month changed", f"20 {right}: {source}", f"20 {wrong}: {text}")


def _drop_negation(pair: Pair, source: str, text: str) -> Iterator[InjectedError]:
    """Removes a negation that the check knows, so this can't show which ones it doesn't."""
    if base(pair.target) in negation_words.LANGUAGES:
        explicit, _, _ = negation_words.patterns(base(pair.target))
        if negation := explicit.search(text):
            dropped = text[: negation.start()] + text[negation.end() :].lstrip()
            yield InjectedError("Negation dropped", source, dropped, right_text=text)


def _change_name(source: str, text: str, random: Random) -> Iterator[InjectedError]:
    """Changes a capitalised word that both texts have inside a sentence."""
    names = [
        name for name in re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,}", source) if name in words(text)
    ]
    if names:
        name = random.choice(names)
        replaced = text.replace(name, random.choice(NAMES))
        yield InjectedError("Name replaced", source, replaced, right_text=text)
        yield InjectedError("Name dropped", source, text.replace(name, ""), right_text=text)


def _damage_span(kind: str, span: str, source: str, text: str, random: Random) -> InjectedError:
    split = f"{span[0]} {span[1:]}" if len(span) > 1 else "?"
    damaged = random.choice(["", span[:-1], split])
    return InjectedError(kind, f"{source} {span}", f"{text} {damaged}".strip())


def _repeat_ending(source: str, text: str, random: Random) -> InjectedError:
    unstopped = text.rstrip(".!?。！？")
    first_repeated_word = words(text)[-random.randint(1, MIN_WORDS)]
    ending = unstopped[unstopped.rindex(first_repeated_word) :]
    space = " " if " " in unstopped else ""
    return InjectedError("Loop", source, unstopped + (space + ending) * random.randint(3, 10))
