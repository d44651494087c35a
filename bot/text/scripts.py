"""Writing systems, and the plain form in which spellings are compared."""

import re
import unicodedata
from functools import lru_cache

import regex

from bot.text import languages

# Ranges for character classes. `re` is several times as fast as `regex`, but has no \p{…}.
HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA = "\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HANGUL = "\uac00-\ud7a3"
UNSPACED = HAN + KANA + "\u0e01-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3"
# \w leaves out the vowel signs of India's and South-East Asia's scripts.
MARKS = "\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd\u102b-\u103e\u17b4-\u17d3"

# Accents, Hebrew and Arabic vowel points, and the characters that only steer layout.
_OPTIONAL = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640"
    "\xad\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)
_TWINS = {"ı": "i", "ß": "ss", "ي": "ی", "ى": "ی", "ك": "ک", "’": "'"}
_TWIN = re.compile(f"[{''.join(_TWINS)}]")
_MIXED = {"Jpan": "Han Hira Kana", "Kore": "Hang", "Hans": "Han", "Hant": "Han"}
# Languages that are commonly written in either script, unless the tag names one.
_EITHER = {"sr": "Cyrl Latn", "uz": "Cyrl Latn", "bs": "Cyrl Latn", "ku": "Arab Latn"}
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def plain(text: str) -> str:
    """The text without accents and other marks that writers may leave out. Case is kept."""
    if text.isascii():
        return text
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", _TWIN.sub(lambda twin: _TWINS[twin[0]], bare))


def share(text: str, language: str) -> float:
    """How much of the text's letters, by their bytes, is in the language's script."""
    if not (letters := "".join(_LETTERS.findall(text))):
        return 1.0
    return len("".join(_native(language).findall(letters)).encode()) / len(letters.encode())


def traditional(text: str) -> int:
    """How many more of the Chinese characters are traditional only than simplified only."""
    han = "".join(re.findall(f"[{HAN}]+", text))
    # Each of these older encodings holds the characters of one script, at two bytes each.
    return (len(han.encode("big5", "ignore")) - len(han.encode("gb2312", "ignore"))) // 2


@lru_cache(maxsize=256)
def _native(language: str) -> regex.Pattern[str]:
    script = languages.script(language)
    names = _EITHER.get(language) or _MIXED.get(script, script)
    try:
        return regex.compile("[" + "".join(rf"\p{{scx={name}}}" for name in names.split()) + "]+")
    except regex.error:  # A tag may name a script that Unicode lacks.
        return _LETTERS
