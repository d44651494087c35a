"""The SQL that pages through a chat's phrases and searches them."""

import unicodedata
from collections import defaultdict
from functools import cache

from bot.memory.store import phrases
from bot.records import Phrase
from bot.storage.database import Connection
from bot.text.words import normalise_spacing

_GLOB_CHARACTERS = 40


def page(db: Connection, chat: int, query: str, before: int | None, size: int) -> list[Phrase]:
    """Returns the newest phrases below the id `before` whose source or target holds the query."""
    newest = "AND id < ? ORDER BY id DESC LIMIT ?"
    bounds = (2**63 - 1 if before is None else before, size)
    if not (wanted := _folded(query)):
        return phrases.select(db, chat, newest, *bounds)
    db.create_function("holds", 1, lambda text: wanted in _folded(text))
    glob = _glob(wanted)
    matches = "AND (source GLOB ? AND holds(source) OR target GLOB ? AND holds(target))"
    return phrases.select(db, chat, f"{matches} {newest}", glob, glob, *bounds)


def _folded(text: str) -> str:
    """Returns the text without case or extra spaces. Turkish İ and ı become i too."""
    return normalise_spacing(text.casefold()).replace("i\u0307", "i").replace("ı", "i")


def _glob(wanted: str) -> str:
    """Returns a GLOB pattern that every match fits, so that Python need only test those rows.

    SQLite can't do the whole search, since it knows the cases of ASCII letters only.
    """
    parts = []
    for character in wanted[:_GLOB_CHARACTERS]:
        # These have spellings of another length: ß for ss, a letter and its accent, two spaces.
        if character == "s" or not character.isalnum() or _is_composed(character):
            parts.append("*")
        else:
            parts.append(f"[{character}{_other_cases().get(character, '')}]")
    return f"*{''.join(parts)}*"


def _is_composed(character: str) -> bool:
    return not unicodedata.is_normalized("NFD", character)


@cache
def _other_cases() -> dict[str, str]:
    """Returns, for each folded letter, the letters that fold to it."""
    cases: dict[str, str] = defaultdict(str, i="ı")
    for character in map(chr, range(0x1F000)):
        if character.casefold() != character:
            cases[_folded(character)] += character
    return cases
