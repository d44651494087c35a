"""Parses the languages that a file names, and finds those that a user asked for among them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from bot.errors import StarlingError
from bot.records import Pair
from bot.text import languages

_MAX_LABEL_CHARACTERS = 60

Tags = tuple[str | None, ...]  # None stands for a language that Starling doesn't know


@lru_cache(maxsize=1024)
def parse_language(label: str) -> str | None:
    """Returns the tag for a language's code or name, or None if the label is neither."""
    try:
        return languages.parse(label[:_MAX_LABEL_CHARACTERS])
    except StarlingError:
        return None


def find_language(wanted: str, tags: Sequence[str | None]) -> list[int]:
    """Returns the positions of the tags that match a language, the closest match first.

    A language matches its varieties, but they don't match each other: `pt` finds `pt-BR`, and
    `pt-PT` does not.
    """
    equal, same_variety, same_language = [], [], []
    for position, tag in enumerate(tags):
        if not tag:
            continue
        if tag == wanted:
            equal.append(position)
        elif languages.variety(tag) == languages.variety(wanted):
            same_variety.append(position)
        elif wanted == languages.base(tag) or tag == languages.base(wanted):
            same_language.append(position)
    return equal + same_variety + same_language


@lru_cache(maxsize=1024)
def find_pair(pair: Pair, tags: Tags) -> tuple[int, int] | None:
    """Returns the positions of the pair's source and target among the tags, if both are there."""
    sources = find_language(pair.source, tags)
    targets = find_language(pair.target, tags)
    for source, target in product(sources, targets):
        if source != target:
            return source, target
    return None
