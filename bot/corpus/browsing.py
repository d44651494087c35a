"""Paging through a chat's phrases, and searching them."""

import unicodedata
from collections import defaultdict
from functools import cache

from bot.corpus import phrases
from bot.corpus.database import Db
from bot.records import Phrase
from bot.text.words import squeeze

_SIFTED_CHARACTERS = 40


def page(db: Db, chat: int, query: str, before: int | None, size: int) -> list[Phrase]:
    """The newest phrases below the id `before` whose source or target holds the query."""
    newest = "AND id < ? ORDER BY id DESC LIMIT ?"
    bounds = (2**63 - 1 if before is None else before, size)
    if not (wanted := _folded(query)):
        return phrases.select(db, chat, newest, *bounds)
    db.create_function("holds", 1, lambda text: wanted in _folded(text))
    sieve = _sieve(wanted)
    matches = "AND (source GLOB ? AND holds(source) OR target GLOB ? AND holds(target))"
    return phrases.select(db, chat, f"{matches} {newest}", sieve, sieve, *bounds)


def _folded(text: str) -> str:
    """Without case or spacing. Turkish İ and ı are i too, since their case depends on language."""
    return squeeze(text.casefold()).replace("i\u0307", "i").replace("ı", "i")


def _sieve(wanted: str) -> str:
    """A GLOB pattern that spares Python nearly all rows: SQLite itself knows only ASCII's cases."""
    parts = []
    for character in wanted[:_SIFTED_CHARACTERS]:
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
    cases: dict[str, str] = defaultdict(str, i="ı")
    for character in map(chr, range(0x1F000)):
        if character.casefold() != character:
            cases[_folded(character)] += character
    return cases
