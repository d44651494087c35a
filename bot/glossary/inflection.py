"""Builds regular expressions for the inflected forms of a word, without a dictionary."""

import re

from bot.text.scripts import COMBINING_MARKS, HANGUL, UNSPACED

MIN_ROOT_LETTERS = 3
MAX_ENDING_LETTERS = 6
MAX_CLITIC_LETTERS = 4

# A letter, digit or combining mark of a script that has spaces between its words.
SPACED_LETTER = re.compile(rf"(?:(?![{UNSPACED}])[^\W_]|(?![{UNSPACED}])[{COMBINING_MARKS}])")
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
SEMITIC_LETTER = re.compile("[\u05d0-\u06ff]")  # Hebrew and Arabic
# In a script without spaces, a whole run of letters counts as one word.
WORD = re.compile(rf"[{UNSPACED}]+|{SPACED_LETTER.pattern}+")

_HANGUL_LETTER = re.compile(f"[{HANGUL}]")
_MAX_KOREAN_PARTICLE_SYLLABLES = 3
_FINAL_VOWELS = re.compile("[aeiouyаеиоуыэюяіьαεηιουωةहाीे]{1,2}$", re.IGNORECASE)
# Arabic and Hebrew write articles and prepositions as part of the next word.
_CLITICS = "(?:[وف]?(?:[بکل]?ال|لل|[بکل])?|[ובלמשכה]{1,3})"
_ARABIC_ARTICLE = "ال"
# A vowel that comes and goes before the last consonant, in Latin or Cyrillic: заявка, заявок.
_FLEETING_VOWELS = "eoео"

# A script without spaces may touch a word, as in "Starlingは". `\w` lacks Devanagari's vowel signs.
_WORD_START = rf"(?<![^\W{UNSPACED}])"
_WORD_END = rf"(?![^\W_{UNSPACED}]|[\u0900-\u0963])"

# Where endings are few, they are listed, so that "car" is not found in "card".
# In any other language, a word may trade its last vowels for a few other letters.
_ENDINGS = {
    "en": "s|(?<=[sxzho])es|(?<=e)d",
    "de": "e?[mnrs]|e|ern|ns|nen|sen?",
    "nl": "e|e?n|s",
    "fr": "e?s|e|x",
    "es": "e?s",
    "pt": "e?s",
    "it": "h?[aeio]",
    "vi": "",
}
# These double their last letter before "ed" and "ing": "planned" is of "plan", "planed" is not.
_DOUBLES_LAST_LETTER = re.compile("[^aeiou]+[aeiou][^aeiouwxy]", re.IGNORECASE)
_DICTIONARY_FORM_ENDING = re.compile(
    r"(?<=\w{4})(?:en|[aei]r|[aei]re|[аеия]т[ьи](?:ся)?|[aei]c|[ηο]ς)$"
    r"|(?<=\w)(?:する|하다|다)$|(?<=[^ぁ-ん])[うくぐすつぬぶむるい]$"
)


def root(word: str) -> str:
    """Returns the word without its final vowels, which endings tend to replace."""
    without_vowels = _FINAL_VOWELS.sub("", word)
    return word[: max(len(without_vowels), MIN_ROOT_LETTERS)]


def strict_pattern(word: str, language: str) -> str:
    """Returns a pattern for the word with one of its endings, up to the end of a word."""
    if UNSPACED_LETTER.match(word):
        return word
    return f"{_clitics(word)}(?:{_forms(word, language)}){_WORD_END}"


def loose_pattern(word: str, language: str) -> str:
    """Returns a pattern for the word's stem with any ending, also inside a compound."""
    stem = word if language == "en" else _DICTIONARY_FORM_ENDING.sub("", word)
    if UNSPACED_LETTER.match(word) or _HANGUL_LETTER.match(word):
        return stem
    stem = root(stem.removeprefix(_ARABIC_ARTICLE))
    if len(stem) <= MIN_ROOT_LETTERS or word[-1].isdigit():
        return _short_stem_pattern(word, language)
    if language not in _ENDINGS:
        start = stem[:-1].rstrip(_FLEETING_VOWELS)
        stem = f"{start}[{_FLEETING_VOWELS}]?{stem[-1]}"
    return rf"{_clitics(word)}{stem}[\w{COMBINING_MARKS}]*"


def _short_stem_pattern(word: str, language: str) -> str:
    """Returns the loose pattern for a word whose stem would turn up in others by chance."""
    on_its_own = _WORD_START + strict_pattern(word, language)
    if len(word) > MIN_ROOT_LETTERS and word.isalpha():
        return rf"(?:{on_its_own}|{word}\w*)"
    return on_its_own


def _clitics(word: str) -> str:
    return _CLITICS if SEMITIC_LETTER.match(word) else ""


def _forms(word: str, language: str) -> str:
    """Returns a pattern for the word and its inflected forms."""
    if _HANGUL_LETTER.match(word):
        syllables = _MAX_KOREAN_PARTICLE_SYLLABLES if len(word) > 1 else 1
        return f"{word}[{HANGUL}]{{0,{syllables}}}"
    if len(word) < MIN_ROOT_LETTERS or word[-1].isdigit():
        return f"{word}s?"
    if language == "en":
        return _english_forms(word)
    if language in _ENDINGS:
        stem = root(word) if language == "it" else word  # Italian endings replace the last vowel
        return f"{stem}(?:{_ENDINGS[language]})?|{word}"
    ending_letters = min(MAX_ENDING_LETTERS, len(word) - 1)
    return rf"{root(word)}[\w{COMBINING_MARKS}]{{0,{ending_letters}}}?"


def _english_forms(word: str) -> str:
    doubled = word[-1] if _DOUBLES_LAST_LETTER.fullmatch(word) else ""
    forms = f"{word}(?:{_ENDINGS['en']}|{doubled}(?:ed|ing))?"
    if word.endswith("y"):
        forms += f"|{word.removesuffix('y')}ie[sd]"
    return forms
