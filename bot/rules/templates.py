"""Sentence rules from a single example: what it only copies becomes a variable."""

from collections.abc import Iterator

import regex

from bot.records import Phrase
from bot.rules import patterns
from bot.rules.patterns import COPIES, NAME, SWAPPED_COPIES, VALUE, VARIABLE, Rule, Sentence
from bot.text import chunks, spans, words
from bot.text.spans import Span

MAX_CHARACTERS = 600  # in a rule's source
MAX_PHRASE = 4_096  # characters in a source that is learned from: one Telegram message

_INSIDE_WORD = regex.compile(r"(?<=\p{LC})\p{LC}")
_NOT_DIGIT = regex.compile(r"\D")
_TIME = regex.compile(r"\d\d?(?:[:.h]\d\d)?")


def of_phrase(phrase: Phrase) -> list[Rule]:
    """A rule for the phrase, and one for each of its pieces."""
    if len(phrase.source) > MAX_PHRASE or VARIABLE.search(phrase.source + phrase.target):
        return []
    # A name that stays behind in another piece, as in “Annas Paket”, is no wording.
    names = {word for word in words.words(phrase.source)[1:] if patterns.is_name(word)}
    names = {name for name in names if len(name) > 2 and name in phrase.target}
    return [
        rule
        for source, target in chunks.paired(phrase.source, phrase.target)
        if len(source) <= MAX_CHARACTERS
        and not any(name in target and name not in source for name in names)
        for rule in _of_piece(source, target.strip(), phrase.id)
    ]


def _of_piece(source: str, target: str, phrase: int) -> Iterator[Rule]:
    sentence = patterns.read(source)
    if not sentence.written or not any(map(str.isalnum, target)):
        return
    end = patterns.ending(source)
    if end == patterns.ending(target) and (end or target[-1:].islower()):
        target = target.removesuffix(end) + patterns.ENDING
    if rule := _abstracted(sentence, patterns.names(sentence, 1), target, phrase):
        yield rule
    # A first word that is copied may be a name, or only a word like “OK”, so learn both.
    if patterns.is_name(sentence.written[0]) and sentence.written[0] in target:
        rule = _abstracted(sentence, patterns.names(sentence, 0), target, phrase)
        if rule and rule.source[0] == NAME:
            yield rule


def _abstracted(sentence: Sentence, names: list[Span], target: str, phrase: int) -> Rule | None:
    places = {span: target[span[0] : span[1]] for span in patterns.values(target)}
    slots = [(i, i + 1, VALUE) for i, token in enumerate(sentence.masked) if token == VALUE]
    slots = sorted(slots + [(*_untitled(sentence, name, target), NAME) for name in names])
    texts = [" ".join(sentence.written[start:end]) for start, end, _ in slots]

    variables: list[tuple[int, int, str]] = []
    copies: dict[Span, str] = {}
    fixed = []
    for slot, text in zip(slots, texts, strict=True):
        # Where something comes twice, nothing tells which copy belongs to which.
        if (
            len(variables) < len(COPIES)
            and sum(text in other.split() or text == other for other in texts) == 1
        ):
            find = _copies_of_value if slot[2] == VALUE else _copies_of_name
            if found := find(text, target, places, len(variables)):
                variables.append(slot)
                copies |= found
                continue
        fixed += [text] * (slot[2] == VALUE)

    strays = [text for span, text in places.items() if span not in copies and text not in fixed]
    if not _accounted_for(strays, fixed) or len(spans.merged(copies)) < len(copies):
        return None
    source = list(sentence.plain)
    for start, end, kind in reversed(variables):
        source[start:end] = [kind]
    for (start, end), variable in sorted(copies.items(), reverse=True):
        target = target[:start] + variable + target[end:]
    if not any(token[0].isalpha() for token in source) or any(" " in text for text in fixed):
        return None
    if NAME in source:
        return Rule(tuple(source), target, patterns.outline(sentence, names), phrase)
    return Rule(tuple(source), target, sentence.masked if variables else sentence.plain, phrase)


def _untitled(sentence: Sentence, name: Span, target: str) -> Span:
    """Mr Smith without the Mr, which is translated."""
    start, end = name
    while start < end - 1 and sentence.written[start] not in target:
        start += 1
    return start, end


def _copies_of_value(value: str, _: str, places: dict[Span, str], n: int) -> dict[Span, str]:
    forms = {patterns.swap_separators(value): SWAPPED_COPIES[n], value: COPIES[n]}
    return {span: forms[text] for span, text in places.items() if text in forms}


def _copies_of_name(name: str, target: str, places: dict[Span, str], n: int) -> dict[Span, str]:
    found = list(_occurrences(name, target))
    # A part or an inflected form that stayed behind would name the wrong person.
    if any(target.count(word[:-1]) != len(found) for word in name.split()):
        return {}
    if any(_INSIDE_WORD.match(target, edge) for span in found for edge in span):
        return {}
    return dict.fromkeys(found, COPIES[n])


def _occurrences(part: str, text: str) -> Iterator[Span]:
    end = 0
    while (start := text.find(part, end)) >= 0:
        end = start + len(part)
        yield start, end


def _accounted_for(strays: list[str], fixed: list[str]) -> bool:
    """A number can restate one that stays in the source: in its digits, or as 19 does 7 pm."""
    strays = [text for text in strays if any(map(str.isalnum, text))]
    digits = [_NOT_DIGIT.sub("", text) for text in fixed if not spans.protected(text)]
    return len(strays) <= len(digits) and all(
        not spans.protected(text) and (_TIME.fullmatch(text) or _NOT_DIGIT.sub("", text) in digits)
        for text in strays
    )
