"""Counts the letters of a text that a language doesn't use, such as ї in Russian."""

import re

import regex

from bot.text import exemplars, languages, scripts

# Each of these older encodings holds the Chinese characters that one country uses.
_ENCODINGS = {"ja": ("cp932",), "zh": ("gb2312", "big5")}
_HAN = re.compile(f"[{scripts.HAN}]")
# Katakana is not counted against Chinese, which quotes Japanese names in it.
_HIRAGANA = re.compile("[\u3041-\u3096]")
_LETTER_BEYOND_ASCII = regex.compile(r"(?![a-zªº])[\p{Ll}\p{Lo}]")


def count_foreign(text: str, language: str) -> int:
    """Returns how many distinct letters of the text are in the language's script but not its own.

    It is 0 for a language whose alphabet is unknown.
    """
    if text.isascii():
        return 0
    base = languages.base(language)
    if base in _ENCODINGS:
        return _count_foreign_characters(text, base)
    if base not in exemplars.LETTERS:
        return 0
    unknown = "".join(set(text.lower()).difference(exemplars.LETTERS[base]))
    in_script = scripts.letters_in(unknown, f"{base}-{languages.script(base)}")
    return len(_LETTER_BEYOND_ASCII.findall(in_script))


def is_known(language: str) -> bool:
    """Whether the language's letters are known."""
    return language in _ENCODINGS or language in exemplars.LETTERS


def _count_foreign_characters(text: str, language: str) -> int:
    """Counts for Japanese or Chinese. A Chinese text is all simplified or all traditional."""
    characters = set(_HAN.findall(text))
    count = min(
        sum(not character.encode(encoding, "ignore") for character in characters)
        for encoding in _ENCODINGS[language]
    )
    if language == "zh":
        count += len(set(_HIRAGANA.findall(text)))
    return count
