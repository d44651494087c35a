"""Reads the languages that users name in commands, and decides which ones a chat then has."""

import re
from collections.abc import Sequence
from itertools import permutations

from bot.errors import StarlingError
from bot.records import Pair
from bot.text import detection, languages

MAX_IN_GROUP = 5
MAX_WORDS_IN_NAME = 3

# Punctuation, arrows, and the words "to" and "and". A hyphen counts only alone or in an arrow.
_SEPARATORS = re.compile(r"[,;/>→↔⇄]|(?<!\S)(?:-|to|and|<-?)(?=[\s>])|-(?=>)")
_PREPOSITION = re.compile(r"^(to|in|into)\s+", re.IGNORECASE)
# For each language, the words that can start a sentence in it and are language codes too.
_WORDS_THAT_ARE_CODES = {
    "en": {"am", "an", "as", "be", "he", "hi", "in", "is", "it", "my", "no", "or", "so", "to"},
    "de": {"ab", "am", "an", "da", "es", "hi", "in", "ja", "na", "so", "wo", "zu"},
    "es": {"da", "de", "el", "en", "es", "ha", "he", "la", "lo", "mi", "ni", "no", "se", "si"},
    "fr": {"as", "ca", "ce", "de", "en", "es", "et", "la", "ne", "ni", "sa", "se", "si", "ta"},
}


def parse_list(text: str) -> list[str]:
    """Returns the tags for a text like `en pt-br`, `en-de` or `German to Brazilian Portuguese`."""
    words = _SEPARATORS.sub(" ", text).split()
    words = words[: MAX_IN_GROUP * MAX_WORDS_IN_NAME + 1]  # enough to see that there are too many
    tags = []
    while words:
        leading_tags, words = _parse_leading(words)
        tags += leading_tags
    return list(dict.fromkeys(tags))


def parse_target(text: str) -> str | None:
    """Returns the tag for `fr` or `into French`, or None if the text is more than a language.

    A single unknown word is taken for a misspelt language, and raises an error.
    """
    name = _PREPOSITION.sub("", text)
    if not name:
        return None
    return _try_parse(name) if " " in name else languages.parse(name)


def split_target(text: str, chat_languages: Sequence[str]) -> tuple[str | None, str]:
    """Returns the language and the text in `fr Good morning`. `it works` names no language."""
    parts = text.split(maxsplit=1)
    if len(parts) < 2:
        return None, text
    first_word, rest = parts
    if _may_start_sentence(first_word, rest, chat_languages):
        return None, text
    target = _try_parse(first_word)
    return (target, rest) if target else (None, text)


def choose(named: Sequence[str], current: Sequence[str], limit: int = 2) -> tuple[str, ...]:
    """Returns a chat's languages after a user named some. A single one joins the chat's first."""
    if not 0 < len(named) <= limit:
        raise StarlingError("Name between one and {most} languages.", most=limit)
    if len(named) > 1:
        return tuple(named)
    [new] = named
    if new in current and len(current) > 1:
        return tuple(current)
    for kept in (*current, "en"):
        if languages.base(kept) != languages.base(new):
            return kept, new
    raise StarlingError("Name two languages, such as /lang en de.")


def guess_pair(source: str, target: str, chat_languages: Sequence[str]) -> Pair:
    """Returns which of the chat's languages a term and its translation are most likely in.

    The two are judged together, since one word alone says little about its language.
    """
    source_scores = detection.scores(source)
    target_scores = detection.scores(target)

    def score(pair: Pair) -> float:
        source_score = source_scores.get(detection.label(pair.source), 0)
        target_score = target_scores.get(detection.label(pair.target), 0)
        return source_score + target_score

    return max((Pair(*tags) for tags in permutations(chat_languages, 2)), key=score)


def from_telegram_code(language_code: str | None) -> str:
    """Returns the tag for the language of a user's Telegram app, or English if it is unknown."""
    tag = _try_parse(language_code or "en")
    return languages.variety(tag) if tag else "en"


def _may_start_sentence(first_word: str, rest: str, chat_languages: Sequence[str]) -> bool:
    """Whether a word that could be a language code is more likely part of the text."""
    if len(first_word) == 3:  # most three-letter words are some language's code
        return True
    is_common_word = any(
        first_word.lower() in _WORDS_THAT_ARE_CODES.get(languages.base(tag), ())
        for tag in chat_languages
    )
    return is_common_word and (first_word.istitle() or rest[0].islower())


def _parse_leading(words: list[str]) -> tuple[list[str], list[str]]:
    """Returns the tags for the longest name that the words start with, and the words after it."""
    for length in range(min(MAX_WORDS_IN_NAME, len(words)), 1, -1):
        if tag := _try_parse(" ".join(words[:length])):
            return [tag], words[length:]
    return _parse_word(words[0]), words[1:]


def _parse_word(word: str) -> list[str]:
    """Returns one tag for a word like `de-ch`, and two for one like `en-de`."""
    tag = _try_parse(word)
    # `en-de` has the form of a tag, but nobody means English as it is spoken in Germany.
    if "-" in word and not (tag and languages.is_official_in_region(tag)):
        first, second = map(_try_parse, word.split("-", maxsplit=1))
        if first and second:
            return [first, second]
    return [languages.parse(word)]


def _try_parse(name: str) -> str | None:
    try:
        return languages.parse(name)
    except StarlingError:
        return None
