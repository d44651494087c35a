"""Reduces a word to its consonant sounds, so that a name compares across scripts and spellings."""

import re
import unicodedata
from functools import lru_cache

# As in Soundex, consonants that transliteration confuses become one. The others are dropped.
_CLASSES = {"bpfvw": "p", "cgjkqsxz": "k", "dt": "t", "lr": "r", "m": "m", "n": "n"}
_CLASS_BY_LETTER = {letter: sound for letters, sound in _CLASSES.items() for letter in letters}
# Unicode names a letter after its sound: CYRILLIC SMALL LETTER EM, KATAKANA LETTER KA.
_SOUND_IN_NAME = re.compile(r"(?:LETTER|CHOSEONG|JONGSEONG) (?:FINAL |E(?=[FLMNRS]$))?(?!SOFT)(\w)")
_REPEATED = re.compile(r"(.)\1+")


def consonants(word: str) -> str:
    """Returns the same letters for "Gagarina", "Гагарина" and "ガガーリナ". Chinese has none."""
    letters = unicodedata.normalize("NFKD", word.lower())
    return _REPEATED.sub(r"\1", "".join(map(_sound, letters)))


@lru_cache(maxsize=4096)
def _sound(letter: str) -> str:
    name = unicodedata.name(letter, "")
    if name.endswith("ANUSVARA"):  # the nasal sign of Indian scripts
        return "n"
    match = _SOUND_IN_NAME.search(name)
    return _CLASS_BY_LETTER.get(match[1].lower(), "") if match else ""
