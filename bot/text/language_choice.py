"""A chat's languages."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

from bot.errors import StarlingError
from bot.records import Pair
from bot.text import detection, languages

MOST_IN_A_GROUP = 5
LONGEST_NAME = 3  # in words

_SEPARATORS = re.compile(r"[,;/>→↔⇄]|(?<!\S)(?:-|to|and|<-?)(?=[\s>])|-(?=>)")
# Language codes that can start a sentence.
_ALSO_WORDS = {
    "en": {"am", "an", "as", "be", "he", "hi", "in", "is", "it", "my", "no", "or", "so", "to"},
    "de": {"ab", "am", "an", "da", "es", "hi", "in", "ja", "na", "so", "wo", "zu"},
    "es": {"da", "de", "el", "en", "es", "ha", "he", "la", "lo", "mi", "ni", "no", "se", "si"},
    "fr": {"as", "ca", "ce", "de", "en", "es", "et", "la", "ne", "ni", "sa", "se", "si", "ta"},
}


def typed(text: str) -> list[str]:
    """The languages in `en pt-br`, `en-de`, `German to Brazilian Portuguese` and the like."""
    left = _SEPARATORS.sub(" ", text).split()[: MOST_IN_A_GROUP * LONGEST_NAME + 1]
    found = []
    while left:
        tags, used = _leading(left)
        found += tags
        left = left[used:]
    return list(dict.fromkeys(found))


def target_named(text: str) -> str | None:
    """The language in `fr` or `into French`. None if there is more to the text than a name."""
    name = re.sub(r"(?i)^(to|in|into)\s+", "", text)
    try:
        return languages.parse(name) if name else None
    except StarlingError:
        if " " in name:
            return None
        raise


def split_target(text: str, spoken: Sequence[str]) -> tuple[str | None, str]:
    """The language and the rest in `fr Good morning`; but `it works` is all text."""
    first, *rest = text.split(maxsplit=1) or [""]
    is_word = any(first.lower() in _ALSO_WORDS.get(languages.base(tag), ()) for tag in spoken)
    # Most three-letter words are some language's code.
    if rest and len(first) != 3 and not (is_word and (first.istitle() or rest[0][0].islower())):
        with suppress(StarlingError):
            return languages.parse(first), rest[0]
    return None, text


def choose(named: Sequence[str], current: Sequence[str], most: int = 2) -> tuple[str, ...]:
    """The chat's languages after the user named some. One alone joins the chat's first."""
    if not 0 < len(named) <= most:
        raise StarlingError("Name between one and {most} languages.", most=most)
    if len(named) > 1:
        return tuple(named)
    if named[0] in current and len(current) > 1:
        return tuple(current)
    others = [tag for tag in (*current, "en") if languages.base(tag) != languages.base(named[0])]
    if not others:
        raise StarlingError("Name two languages, such as /lang en de.")
    return others[0], named[0]


def sides(source: str, target: str, chosen: Sequence[str]) -> Pair:
    """Which of the chat's languages a term and its translation are in. Two words beat one."""
    found = detection.scores(source), detection.scores(target)

    def fit(pair: tuple[str, ...]) -> float:
        return sum(s.get(detection.label(tag), 0) for s, tag in zip(found, pair, strict=True))

    return Pair(*max(permutations(chosen, 2), key=fit))


def of_user(language_code: str | None) -> str:
    """Telegram's code for the user's own language, as a tag."""
    with suppress(StarlingError):
        return languages.variety(languages.parse(language_code or "en"))
    return "en"


def _leading(names: list[str]) -> tuple[list[str], int]:
    for used in range(min(LONGEST_NAME, len(names)), 1, -1):
        with suppress(StarlingError):
            return [languages.parse(" ".join(names[:used]))], used
    first, _, second = names[0].partition("-")
    tag = None
    with suppress(StarlingError):
        tag = languages.parse(names[0])
    # `en-de` has the form of a tag, but nobody means English as spoken in Germany.
    if second and not (tag and languages.is_usual(tag)):
        with suppress(StarlingError):
            return [languages.parse(first), languages.parse(second)], 1
    return [tag or languages.parse(names[0])], 1
