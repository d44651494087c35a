"""Tells whether a text addresses its reader formally or informally."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from bot.records import Formality
from bot.text import formality_words
from bot.text.languages import base
from bot.text.scripts import COMBINING_MARKS

_QUOTATION = re.compile(r'„[^“”"]*[“”"]|“[^”]*”|«[^»]*»|「[^」]*」|"[^"]*"')
_INSIDE_SENTENCE = r"(?<=[\w,;] )"


class _Patterns(NamedTuple):
    """What informal and formal address look like in one language."""

    informal: re.Pattern[str]
    formal: re.Pattern[str]


class FormsOfAddress:
    """How one text addresses its reader, as far as that text alone shows."""

    def __init__(self, text: str, language: str) -> None:
        self._text = text
        self._language = base(language)
        self.formalities = _formalities(text, self._language)

    @cached_property
    def third_person_words(self) -> set[str]:
        """The words that are either formal address or the third person, such as "ihr"."""
        words = formality_words.THIRD_PERSON.get(self._language)
        if not words:
            return set()
        return {word.lower() for word in re.findall(_any_word(words), self._text)}


def of(texts: Sequence[str], language: str) -> list[set[Formality]]:
    """Returns the formalities that each translation of one message uses: none, one or both."""
    return compare([FormsOfAddress(text, language) for text in texts])


def compare(translations: Sequence[FormsOfAddress]) -> list[set[Formality]]:
    """Returns the formalities of each translation of one message, in the light of the others.

    If one says "dein" and has no "ihr", then the "Ihr" of another must mean the reader too.
    """
    informal = [each for each in translations if each.formalities == {"informal"}]
    if not informal:
        return [each.formalities for each in translations]
    truly_third_person = {word for each in informal for word in each.third_person_words}

    def formalities(translation: FormsOfAddress) -> set[Formality]:
        if not translation.formalities and translation.third_person_words - truly_third_person:
            return {"formal"}
        return translation.formalities

    return [formalities(each) for each in translations]


def _formalities(text: str, language: str) -> set[Formality]:
    patterns = _patterns(language)
    if not patterns:
        return set()
    text = _without_quotations(text)
    found: set[Formality] = set()
    if patterns.formal.search(text):
        found.add("formal")
        if language in formality_words.ONLY_LAST_CLAUSE_IS_FORMAL:
            return found
    if patterns.informal.search(text):
        found.add("informal")
    return found


def _without_quotations(text: str) -> str:
    """Removes quoted speech, which addresses someone else, unless it is all that the text has."""
    unquoted = _QUOTATION.sub("", text)
    return unquoted if any(map(str.isalpha, unquoted)) else text


@cache
def _patterns(language: str) -> _Patterns | None:
    if language in formality_words.PATTERNS:
        informal, formal = formality_words.PATTERNS[language]
    elif words := formality_words.WORDS.get(language):
        informal = _any_word(words.informal)
        if words.formal_if_capitalised:
            formal = _INSIDE_SENTENCE + _any_word(words.formal_if_capitalised, ignore_case=False)
        else:
            formal = _any_word(words.formal)
    else:
        return None
    return _Patterns(re.compile(informal), re.compile(formal))


def _any_word(words: str, ignore_case: bool = True) -> str:
    """Returns a pattern that matches any entry of a list from `formality_words` as a whole word."""
    alternatives = "|".join(words.split()).replace("~", " ")
    flags = "i" if ignore_case else ""
    return rf"(?<![\w{COMBINING_MARKS}])(?{flags}:{alternatives})(?![\w{COMBINING_MARKS}])"
