"""Splits a line into sentences for local models, which tend to drop one if they are given two.

Unlike `words.sentences`, this knows abbreviations, markers such as `[0]` and chat without capitals.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

import regex
from icu4py.breakers import SentenceBreaker
from icu4py.locale import Locale

from bot.text import languages, words

_LETTER = regex.compile(r"\p{L}")
_LAST_LETTER = regex.compile(r"(?r)\p{L}")
_MAY_HAVE_BREAK = regex.compile(r"[\p{Sentence_Terminal}\]].")
# Searched backwards from a possible end: initials, "z. B.", "3. Mai", and what CLDR's lists lack.
_ENDS_IN_ABBREVIATION = regex.compile(
    r"""(?rx) (?:
        (?<![\w'’]) (?: [^\P{L}I] | (?i:dr|mr|mrs|ms|prof|st|nr|sr|sra|mme|vs|etc|approx|incl|ca
                                       |dept|esp|min|max|bzw|usw|ggf|inkl|evtl|hr|fr|str|ул|им) )
      | (?:^|\b(?i:am|der|den|dem|des|zum|vom|im)\ ) \d{1,2}
    ) \.\s+"""
)
# Words that begin a sentence even after an abbreviation, an emoji or a link.
_FIRST_WORD = regex.compile(
    r"(?:I|We|You|He|She|It|They|The|This|That|There|Then|Please|Thanks?|See|Let|Can|Could|Would"
    r"|Do|Did|Is|Are|What|How|Why|When|Where|But|If|My|Our|Your|Ich|Wir|Er|Es|Das|Bitte)\b(?!\.)"
)
_SHORT_LAST_WORD = regex.compile(r"(?r)(?<![\w.])([\w.]{1,7}\.)\s*")
_END_OF_MARKER = regex.compile(r"\d\] +")
_STOP_BEFORE_LOWER_CASE = regex.compile(r"(?<!\.)\. +(?=\p{Ll})")


def sentences(line: str, language: str, *, any_case: bool = False) -> list[str]:
    """Returns the line's sentences. Joined, they give the line again.

    With `any_case`, a sentence may begin with a small letter in any language.
    """
    last_letter = _LAST_LETTER.search(line)
    if not last_letter or not _MAY_HAVE_BREAK.search(line, 0, last_letter.end()):
        return [line]
    likely_breaks = _likely_breaks(line, languages.base(language), any_case)
    found = []
    start = 0
    for end in sorted(likely_breaks | _possible_breaks(line)):
        is_break = end in likely_breaks and not _ENDS_IN_ABBREVIATION.match(line, 0, end)
        if line[end - 1] == "[":  # ICU gives a marker's bracket to the sentence before it
            end -= 1
        if end > last_letter.start():
            break
        if (is_break or _FIRST_WORD.match(line, end)) and has_words(line[start:end]):
            found.append(line[start:end])
            start = end
    return [*found, line[start:]]


def has_words(text: str) -> bool:
    """Whether the text has a letter, and so anything to translate."""
    return _LETTER.search(text) is not None


def ends_in_abbreviation(text: str) -> bool:
    """Whether the text's last full stop is part of an abbreviation, as in "Mr."."""
    return _ENDS_IN_ABBREVIATION.match(text + " ") is not None


def _likely_breaks(line: str, language: str, any_case: bool) -> set[int]:
    """Returns the positions at which a sentence ends unless an abbreviation comes before."""
    breaks = {
        end
        for end in _ends(words.sentences(line)) - {len(line)}
        if not (word := _SHORT_LAST_WORD.match(line, 0, end))
        or not _is_listed_abbreviation(word[1], language)
    }
    # In other texts, a full stop before a small letter mostly ends an abbreviation.
    if any_case or language == "en" or line[:1].islower():
        breaks |= {match.end() for match in _STOP_BEFORE_LOWER_CASE.finditer(line)}
    return breaks


@lru_cache(maxsize=10_000)  # ICU takes long to set up its list of abbreviations
def _is_listed_abbreviation(word: str, language: str) -> bool:
    # ICU also takes a word's last letters for an abbreviation: “Lager.” for “r.”.
    ends_like_one = _ends_like_abbreviation(word, language)
    return ends_like_one and not _ends_like_abbreviation(word[1:], language)


def _ends_like_abbreviation(word: str, language: str) -> bool:
    probe = f"{word} A"
    return len(list(SentenceBreaker(probe, _locale_with_abbreviations(language)))) == 1


def _possible_breaks(line: str) -> set[int]:
    """Returns the positions at which a sentence ends if a typical first word follows."""
    after_markers = {match.end() for match in _END_OF_MARKER.finditer(line)}
    return _ends(words.sentences(line)) | after_markers


def _ends(pieces: Iterable[str]) -> set[int]:
    return set(accumulate(map(len, pieces)))


@lru_cache(maxsize=256)
def _locale_with_abbreviations(language: str) -> Locale:
    """Returns a locale in which ICU doesn't break after the abbreviations that CLDR lists."""
    return Locale(f"{language}@ss=standard")
