"""Tells which script a text is written in, and removes accents so that spellings compare."""

import re
import unicodedata
from functools import lru_cache

import regex

from bot.text import languages

# Ranges for character classes. `re` is several times as fast as `regex`, but has no \p{…}.
HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA = "\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HANGUL = "\uac00-\ud7a3"
# The scripts without spaces between words: also Thai, Lao, Tibetan, Myanmar and Khmer.
UNSPACED = HAN + KANA + "\u0e01-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3"
# The combining marks (vowel signs) of South and South-East Asian scripts, which \w leaves out.
COMBINING_MARKS = "\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd\u102b-\u103e\u17b4-\u17d3"

# Accents, Hebrew and Arabic vowel points, and the characters that only steer layout.
_OPTIONAL_CHARACTERS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640"
    "\xad\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)
# Letters that writers use for one another, each with the form in which they are compared.
_STANDARD_FORMS = {"ı": "i", "ß": "ss", "ي": "ی", "ى": "ی", "ك": "ک", "’": "'"}
_VARIANT_LETTER = re.compile(f"[{''.join(_STANDARD_FORMS)}]")

# The Unicode scripts for those ISO 15924 codes that Unicode doesn't have.
_UNICODE_SCRIPTS = {"Jpan": "Han Hira Kana", "Kore": "Hang", "Hans": "Han", "Hant": "Han"}
# Languages that are commonly written in either of two scripts, unless the tag names one.
_TWO_SCRIPTS = {"sr": "Cyrl Latn", "uz": "Cyrl Latn", "bs": "Cyrl Latn", "ku": "Arab Latn"}
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")

# Limits for a text to be in the right script.
_MIN_SHARE = 0.2
_CHARACTERS_PER_WRONG_CHINESE_FORM = 12


def without_accents(text: str) -> str:
    """Returns the text without accents and other signs that writers may omit. Case is kept."""
    if text.isascii():
        return text
    text = _OPTIONAL_CHARACTERS.sub("", unicodedata.normalize("NFKD", text))
    text = _VARIANT_LETTER.sub(lambda letter: _STANDARD_FORMS[letter[0]], text)
    return unicodedata.normalize("NFC", text)


def share(text: str, language: str) -> float:
    """Returns the share of the text's letters that are in the language's script, or 1 if none.

    Letters are weighed by their UTF-8 bytes, so a Chinese character counts as three Latin ones.
    """
    letters = "".join(_LETTERS.findall(text))
    if not letters:
        return 1.0
    return len(letters_in(letters, language).encode()) / len(letters.encode())


def letters_in(text: str, language: str) -> str:
    """Returns those of the text's characters that are in the language's script."""
    return "".join(_letters_of(language).findall(text))


def is_wrong_script(text: str, language: str) -> bool:
    """Whether hardly any of the text is in the language's script.

    Simplified and traditional Chinese count as two scripts.
    """
    script = languages.script(language)
    if script == "Latn" and text.isascii():
        return False
    max_wrong_forms = len(text) / _CHARACTERS_PER_WRONG_CHINESE_FORM
    if script == "Hans" and traditional_surplus(text) > max_wrong_forms:
        return True
    if script == "Hant" and -traditional_surplus(text) > max_wrong_forms:
        return True
    return share(text, language) < _MIN_SHARE


def traditional_surplus(text: str) -> int:
    """Returns the number of traditional Chinese characters less the number of simplified ones."""
    han = "".join(re.findall(f"[{HAN}]+", text))
    # Each of these older encodings holds the characters of one script, at two bytes each.
    traditional = len(han.encode("big5", "ignore")) // 2
    simplified = len(han.encode("gb2312", "ignore")) // 2
    return traditional - simplified


@lru_cache(maxsize=256)
def _letters_of(language: str) -> regex.Pattern[str]:
    """Returns a pattern for a run of letters in the language's script."""
    script = languages.script(language)
    names = _TWO_SCRIPTS.get(language) or _UNICODE_SCRIPTS.get(script, script)
    properties = "".join(rf"\p{{scx={name}}}" for name in names.split())
    try:
        return regex.compile(f"[{properties}]+")
    except regex.error:  # A tag may name a script that Unicode lacks.
        return _LETTERS
