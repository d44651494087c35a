"""Sentences for models that translate one at a time: given two, they tend to drop one."""

from functools import lru_cache
from itertools import accumulate

import regex
from icu4py.breakers import SentenceBreaker
from icu4py.locale import Locale

from bot.text import languages, words

_LETTER = regex.compile(r"\p{L}")
_LAST_LETTER = regex.compile(r"(?r)\p{L}")
_MAY_BREAK = regex.compile(r"[\p{Sentence_Terminal}\]].")
# Searched backwards from a possible end: initials, "z. B.", "3. Mai", and what CLDR's lists lack.
_ABBREVIATED = regex.compile(
    r"""(?rx) (?:
        (?<![\w'’]) (?: [^\P{L}I] | (?i:dr|mr|mrs|ms|prof|st|nr|sr|sra|mme|vs|etc|approx|incl|ca
                                       |dept|esp|min|max|bzw|usw|ggf|inkl|evtl|ул|им) )
      | (?:^|\b(?i:am|der|den|dem|des|zum|vom|im)\ ) \d{1,2}
    ) \.\s+"""
)
# Words that begin a sentence even after an abbreviation, an emoji or a link.
_OPENER = regex.compile(
    r"(?:I|We|You|He|She|It|They|The|This|That|There|Then|Please|Thanks?|See|Let|Can|Could|Would"
    r"|Do|Did|Is|Are|What|How|Why|When|Where|But|If|My|Our|Your|Ich|Wir|Er|Es|Das|Bitte)\b(?!\.)"
)
_AFTER_MARKER = regex.compile(r"\d\] +")
_BEFORE_LOWER_CASE = regex.compile(r"(?<!\.)\. +(?=\p{Ll})")


def sentences(line: str, language: str) -> list[str]:
    """Like `words.sentences`, but aware of abbreviations, markers and chat without capitals."""
    if not _MAY_BREAK.search(line):
        return [line]
    base = languages.base(language)
    possible = set(accumulate(map(len, words.sentences(line))))
    likely = set(accumulate(map(len, SentenceBreaker(line, _with_abbreviations(base)))))
    # Elsewhere, a full stop before a small letter mostly ends an abbreviation.
    if base == "en" or line[:1].islower():
        likely |= {m.end() for m in _BEFORE_LOWER_CASE.finditer(line)}
    possible |= likely | {m.end() for m in _AFTER_MARKER.finditer(line)}
    found: list[str] = []
    start, last_letter = 0, match.start() if (match := _LAST_LETTER.search(line)) else -1
    for end in sorted(possible):
        is_end = end in likely and not _ABBREVIATED.match(line, 0, end)
        if line[end - 1] == "[":  # ICU takes a bracket to close the sentence before it
            end -= 1
        if end > last_letter:
            break
        if (is_end or _OPENER.match(line, end)) and _LETTER.search(line, start, end):
            found.append(line[start:end])
            start = end
    return [*found, line[start:]]


def has_words(text: str) -> bool:
    return bool(_LETTER.search(text))


@lru_cache(maxsize=256)
def _with_abbreviations(language: str) -> Locale:
    return Locale(f"{language}@ss=standard")
