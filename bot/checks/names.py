"""Finds rows that have dropped a name of the message, or put another in its place.

A name may rightly be translated, as "the White House" is. So a row is flagged only beside a rival
that has the name and hardly differs otherwise.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from rapidfuzz import fuzz

from bot.checks import sounds
from bot.checks.parsed_text import ParsedMessage, ParsedRow, ParsedText, once_per_text
from bot.notes import Note
from bot.text.languages import base
from bot.text.scripts import COMBINING_MARKS, HAN, UNSPACED

_MAX_DIFFERING_WORDS = 8
_MIN_SHARED_WORDS = 2
_MIN_NAME_LETTERS = 3
_MIN_CONSONANTS = 3  # fewer match some word by chance, unless that is known to be a name
_MIN_SPELLING_SIMILARITY = 60  # of 100
_MAX_ARTICLE_LETTERS = 3
_LANGUAGES_THAT_CAPITALISE_NOUNS = ("de", "lb")

_WORD = re.compile(rf"[ァ-ー]+|[{HAN}]|(?:[^\W\d_{UNSPACED}]|[{COMBINING_MARKS}])+")
# A translation into another script may repeat a name in brackets, as it was spelled.
_GLOSS = re.compile(r"[(（][^()（）]{1,60}[)）]")
_INSIDE_SENTENCE = re.compile(r"(?:[\w,]|\b(?:Mr|Mrs|Ms|Dr)\.) $")


def check(message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
    """Reports each row that lacks a name which the message and a nearly equal row have."""

    def check_row(row: ParsedRow) -> list[Note]:
        for rival in rows:
            if rival is not row and (note := _lost_name(row, rival)):
                return [note]
        return []

    return [check_row(row) for row in rows]


def _lost_name(row: ParsedRow, rival: ParsedRow) -> Note | None:
    difference = _small_difference(row, rival)
    if not difference:
        return None
    added, lacking = difference
    replacements = [word for word in added if not word.islower()]
    if replacements and not _is_another_name(replacements, lacking, row):
        return None
    for word in lacking:
        name = _name_in_message(word, rival)
        if not name or _may_have(row, added, word) or _may_have(row, added, name):
            continue
        if not replacements:
            return Note("{text} is missing.", text=name)
        wrong = " ".join(replacements)
        return Note("It has {wrong} where the original has {right}.", wrong=wrong, right=name)
    return None


def _small_difference(row: ParsedRow, rival: ParsedRow) -> tuple[list[str], list[str]] | None:
    """Returns the words that only the row has and those that only the rival has.

    Returns None if the row is worded differently, since it may then have a name in other words.
    """
    own, theirs = _words(row), _words(rival)
    if len(own.keys() ^ theirs.keys()) > _MAX_DIFFERING_WORDS:
        return None
    added = [word for key, word in own.items() if key not in theirs]
    if len(own) - len(added) < _MIN_SHARED_WORDS:
        return None
    if any(len(word) > _MAX_ARTICLE_LETTERS and word.islower() for word in added):
        return None
    return added, [word for key, word in theirs.items() if key not in own]


def _is_another_name(replacements: list[str], lacking: list[str], row: ParsedRow) -> bool:
    """Whether the words that the row has in place of its rival's are a name that is made up."""
    # Other words may be the right name's initials, or that name in a script without capitals.
    if not all(word.istitle() for word in replacements):
        return False
    message_names = _possible_names(row.message)
    for word in replacements:
        if _name_in_message(word, row) or any(_sound_alike(word, each) for each in message_names):
            return False
    if base(row.language) in _LANGUAGES_THAT_CAPITALISE_NOUNS:
        # They may be nouns that translate a title, so they must replace names word for word.
        replaced = [word for word in lacking if not word.islower()]
        are_names = all(_name_in_message(word, row) for word in replaced)
        return are_names and len(replaced) == len(replacements)
    return True


def _may_have(row: ParsedRow, added: list[str], name: str) -> bool:
    """Whether the row has the name in a compound, or a new word that is spelled or sounds alike."""
    return name.lower() in row.lowercase or any(
        fuzz.ratio(word.lower(), name.lower()) >= _MIN_SPELLING_SIMILARITY
        or _sound_alike(word, name)
        for word in added
    )


def _name_in_message(word: str, row: ParsedRow) -> str | None:
    """Returns the name in the message that a word of the row stands for, if there is one."""
    message = row.message
    if word.islower() or len(word) < _MIN_NAME_LETTERS:
        return None
    place = _places(row.language, message.language).get(word)
    if place and not place.islower() and place in message.prose:
        return place
    # Capitals show a name only inside a sentence, but it is enough if they do in either text.
    candidates = _possible_names(message) if word in _sure_names(row) else _sure_names(message)
    if word in candidates:
        return word
    if len(sounds.consonants(word)) < _MIN_CONSONANTS:
        candidates = [name for name in _sure_names(message) if name.isascii() != word.isascii()]
    return next((name for name in candidates if _sound_alike(word, name)), None)


def _sound_alike(one: str, other: str) -> bool:
    """Whether the words have the same consonants, apart from an ending."""
    shorter, longer = sorted((sounds.consonants(one), sounds.consonants(other)), key=len)
    if len(shorter) < _MIN_CONSONANTS:
        return bool(shorter) and shorter == longer
    return longer.startswith(shorter) and len(longer) - len(shorter) <= 1


@once_per_text
def _words(text: ParsedText) -> dict[str, str]:
    """Returns the words as they are written, keyed by their lower case."""
    return {word.lower(): word for word in _WORD.findall(_GLOSS.sub(" ", text.prose))}


@once_per_text
def _possible_names(text: ParsedText) -> list[str]:
    """Returns the words that have a capital, or are in a script without capitals."""
    return [word for word in _words(text).values() if not word.islower()]


@once_per_text
def _sure_names(text: ParsedText) -> list[str]:
    """Returns the words that have a capital inside a sentence, where only names have one."""
    if base(text.language) in _LANGUAGES_THAT_CAPITALISE_NOUNS or text.prose.istitle():
        return []
    return [
        word[0]
        for word in _WORD.finditer(text.prose)
        if word[0].istitle()
        and len(word[0]) >= _MIN_NAME_LETTERS
        and _INSIDE_SENTENCE.search(text.prose, max(0, word.start() - 6), word.start())
    ]


@lru_cache(maxsize=64)
def _places(language: str, other_language: str) -> dict[str, str]:
    """Returns CLDR's name in the other language for each country and large city."""
    other_names = _place_names(other_language)
    names = _place_names(language)
    return {name: other_names[code] for code, name in names.items() if code in other_names}


def _place_names(language: str) -> dict[str, str]:
    try:
        locale = Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return {}
    # CLDR leaves out a city that is spelled as in the identifier of its time zone.
    names = {
        zone: locale.time_zones.get(zone, {}).get("city") or zone.rpartition("/")[2]
        for zone in get_global("zone_territories")
    }
    return names | {str(code): name for code, name in locale.territories.items()}
