"""Finding a glossary's terms in running text, whatever their case and ending."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from bot.records import Term
from bot.text.languages import base
from bot.text.scripts import HANGUL, MARKS, UNSPACED, plain
from bot.text.words import segments

_MIN_ROOT = 3
_MAX_ENDING = 6
_KEY_CHARACTERS = 3  # of a script without spaces

_LETTER = rf"(?:(?![{UNSPACED}])[^\W_]|(?![{UNSPACED}])[{MARKS}])"
_WORD = re.compile(rf"[{UNSPACED}]+|{_LETTER}+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HANGUL = re.compile(f"[{HANGUL}]")
_IS_LETTER = re.compile(_LETTER)
_FINAL_VOWELS = re.compile("[aeiouyаеиоуыэюяіьαεηιουωةהाीे]{1,2}$", re.IGNORECASE)
# Arabic and Hebrew write articles and prepositions as part of the next word.
_CLITICS = "(?:[وف]?(?:[بکل]?ال|لل|[بکل])?|[ובלמשכה]{1,3})"
_GAP = r"[\s-]*"
_SEMITIC = re.compile("[\u05d0-\u06ff]")

# Where endings are few, they are listed, so that "car" is not found in "card".
# Any other language's word may trade its last vowels for a few other letters.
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
_DOUBLING = re.compile("[^aeiou]+[aeiou][^aeiouwxy]", re.IGNORECASE)
_VERB_ENDINGS = re.compile(
    r"(?<=\w{4})(?:en|[aei]r|[aei]re|[аеия]т[ьи](?:ся)?|[aei]c|[ηο]ς)$"
    r"|(?<=\w)(?:する|하다|다)$|(?<=[^ぁ-ん])[うくぐすつぬぶむるい]$"
)


def keys(term: str) -> list[str]:
    """Keys to file the term under. Any one of them is among `probes` of a text that has it."""
    found = []
    for word in _WORD.findall(plain(term).lower()):
        if _UNSPACED.match(word):
            starts = range(max(1, len(word) - _KEY_CHARACTERS + 1))
            found += [word[i : i + _KEY_CHARACTERS] for i in starts]
        else:
            found.append(_root(word))
    return sorted(found, key=len, reverse=True)


def probes(text: str) -> set[str]:
    found: set[str] = set()
    for word in set(_WORD.findall(plain(text).lower())):
        if _UNSPACED.match(word):
            sizes = range(1, _KEY_CHARACTERS + 1)
            found.update(word[i : i + size] for size in sizes for i in range(len(word)))
            continue
        for start in range(5 if _SEMITIC.match(word) else 1):
            ends = range(max(start + 1, len(word) - _MAX_ENDING), len(word) + 1)
            found.update(word[start:end] for end in ends)
    return found


def occurring(terms: Iterable[Term], text: str, language: str) -> list[Term]:
    """The terms whose source is in the text as words of its own, longest first.

    A stretch of text counts for one term: the longest, or the earlier of equals.
    """
    text = _spelling(text, language)
    breaks = {0, *accumulate(map(len, segments(text)))} if _UNSPACED.search(text) else set()
    taken: set[int] = set()
    found = {}
    for term in sorted(terms, key=lambda term: -len(term.source)):
        # "IT" is not "it", and "Apple" as a name is not "apple".
        cased = term.source.isupper() or (term.source == term.target != term.source.lower())
        for match in _as_words(term.source, base(language)).finditer(text):
            stretch = range(*match.span())
            if (
                _starts_word(text, match.start(), breaks)
                and not (cased and match[0].islower())
                and taken.isdisjoint(stretch)
            ):
                taken.update(stretch)
                found[term] = True
    return list(found)


def rendered(term: Term, text: str, language: str) -> bool:
    """Whether a translation has the term's target, be it inflected or in a compound."""
    text = _spelling(text, language).lower()
    if term.source == term.target:
        wanted = _spelling(term.target, language).lower()
        # A name may be declined too, but "Apple" must not pass as "applications".
        return wanted in text or _as_words(wanted, base(language)).search(text) is not None
    return _as_stems(term.target, base(language)).search(text) is not None


def _spelling(text: str, language: str) -> str:
    # Vietnamese accents tell words apart, and no inflection changes them.
    return text if base(language) == "vi" else plain(text)


def _starts_word(text: str, start: int, breaks: set[int]) -> bool:
    if _UNSPACED.match(text, start):
        return start in breaks or not _UNSPACED.match(text, start - 1)
    return not (start and _IS_LETTER.match(text, start) and _IS_LETTER.match(text, start - 1))


def _root(word: str) -> str:
    root = _FINAL_VOWELS.sub("", word)
    return word[: max(len(root), _MIN_ROOT)]


@lru_cache(maxsize=2048)
def _as_words(term: str, language: str) -> re.Pattern[str]:
    term = _spelling(term, language)
    return _pattern(term, [_inflected(word, language) for word in _WORD.findall(term)])


def _inflected(word: str, language: str) -> str:
    if _UNSPACED.match(word):
        return word
    root = _root(word)
    if _HANGUL.match(word):
        forms = f"{word}[{HANGUL}]{{0,{3 if len(word) > 1 else 1}}}"
    elif len(word) < _MIN_ROOT or word[-1].isdigit():
        forms = f"{word}s?"
    elif language == "en":
        doubled = word[-1] if _DOUBLING.fullmatch(word) else ""
        forms = f"{word}(?:{_ENDINGS['en']}|{doubled}(?:ed|ing))?"
        forms += f"|{word[:-1]}ie[sd]" if word[-1] == "y" else ""
    elif language in _ENDINGS:
        forms = f"{root if language == 'it' else word}(?:{_ENDINGS[language]})?|{word}"
    else:
        forms = rf"{root}[\w{MARKS}]{{0,{min(_MAX_ENDING, len(word) - 1)}}}?"
    # Other scripts may follow without a space, as in "Starlingは".
    end = rf"(?![^\W_{UNSPACED}]|[\u0900-\u0963])"
    return f"{_CLITICS if _SEMITIC.match(word) else ''}(?:{forms}){end}"


@lru_cache(maxsize=2048)
def _as_stems(term: str, language: str) -> re.Pattern[str]:
    term = _spelling(term, language).lower()
    return _pattern(term, [_stem(word, language) for word in _WORD.findall(term)])


def _stem(word: str, language: str) -> str:
    stem = word if language == "en" else _VERB_ENDINGS.sub("", word)
    if _UNSPACED.match(word) or _HANGUL.match(word):
        return stem
    stem = _root(stem.removeprefix("ال"))
    if len(stem) <= _MIN_ROOT or word[-1].isdigit():
        # So short a stem would turn up by chance inside other words.
        alone = rf"(?<![^\W{UNSPACED}]){_inflected(word, language)}"
        return rf"(?:{alone}|{word}\w*)" if len(word) > _MIN_ROOT and word.isalpha() else alone
    if language not in _ENDINGS:
        # A vowel may come or go before the last consonant: заявка, заявок.
        stem = f"{stem[:-1].rstrip('eoео')}[eoео]?{stem[-1]}"
    return rf"{_CLITICS if _SEMITIC.match(word) else ''}{stem}[\w{MARKS}]*"


def _pattern(term: str, words: list[str]) -> re.Pattern[str]:
    """The words in order, with the term's own signs (C++, .NET) and any spacing or hyphens."""
    signs = [_GAP.join(map(re.escape, re.sub(r"[\s-]", "", gap))) for gap in _WORD.split(term)]
    inner = [_GAP + (sign and sign + _GAP) for sign in signs[1:-1]]
    last = signs[-1] and _GAP + signs[-1]
    joined = "".join(word + gap for word, gap in zip(words, [*inner, last], strict=True))
    return re.compile((signs[0] and signs[0] + _GAP) + joined, re.IGNORECASE)
