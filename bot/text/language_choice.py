"""Reads the languages that users name in commands, and decides which ones a chat then has."""

import re
from collections.abc import Sequence
from itertools import permutations

from bot.errors import StarlingError
from bot.records import Pair
from bot.text import common_words, detection, languages

MAX_IN_GROUP = 5
MAX_WORDS_IN_NAME = 3

# Punctuation, arrows, and the words "to" and "and". A hyphen counts only alone or in an arrow.
_SEPARATORS = re.compile(r"[,;/>→↔⇄]|(?<!\S)(?:-|to|and|<-?)(?=[\s>])|-(?=>)")
_PREPOSITION = re.compile(r"^(to|in|into)\s+", re.IGNORECASE)
_SHORT_CODE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
# By how much a text must fit another language better for its first word to be a code.
_MIN_LEAD_FOR_CODE = 2.5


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


def split_code(text: str, chat_languages: Sequence[str]) -> tuple[str | None, str]:
    """Like `split_target`, but where most texts name no language, so only a clear code counts.

    `German cars` and `hi Anna` are text.
    """
    first_word, *_ = text.split(maxsplit=1) or [""]
    if not _SHORT_CODE.fullmatch(first_word):
        return None, text
    is_chat_language = first_word in map(languages.base, chat_languages)
    if not is_chat_language and split_target(text.lower(), chat_languages)[0] is None:
        return None, text
    return split_target(text, chat_languages)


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
    word = first_word.lower()
    # People write English in any chat.
    possible = list(dict.fromkeys([*map(languages.base, chat_languages), "en"]))
    with_word = [tag for tag in possible if word in common_words.ALSO_LANGUAGE_CODES.get(tag, ())]
    if not with_word:
        return False
    if not first_word.islower():
        return True
    rest_language = detection.detect(rest, possible)
    is_chat_language = word in map(languages.base, chat_languages)
    if rest_language in with_word:
        # A sentence seldom has a small letter before a capital, as in "it Good morning".
        return rest[0].islower() or rest_language == word
    if is_chat_language or rest[0].isupper():
        return False
    return any(
        detection.lead_over(tag, rest_language, rest) < _MIN_LEAD_FOR_CODE for tag in with_word
    )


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
