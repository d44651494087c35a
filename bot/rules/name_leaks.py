"""Finds the names that a rule would carry from the phrase it was learned from into another message.

A user who once changed “Hallo,” to “Hallo Anna,” must not greet the next customer as Anna.
"""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from bot.records import Request
from bot.rules.salutations import COURTESIES, GREETINGS, NAME_WITH_HONORIFIC, POLITE_PRONOUN, TITLES
from bot.rules.tokenising import looks_like_name
from bot.text import chunks, languages, spans

MAX_ACRONYM_LETTERS = 3
MAX_GERMAN_NAME_LETTERS = 10  # a longer word is nearly always a compound noun
MIN_LETTERS_OF_KNOWN_PART = 6  # of a word that counts as known if it is part of another
MAX_SALUTATION_WORDS = 5
MAX_LETTERS_BEFORE_NAME_END = 2  # in a salutation that is only a name with an honorific
# A clause that may only address someone has at most this many words.
MAX_WORDS_IF_SET_OFF = 4  # if a comma sets it off, or it begins with a courtesy
MAX_WORDS_OTHERWISE = 2

# German and its relatives capitalise all nouns. There, a noun follows an article or an adjective,
# and a name does not.
_LANGUAGES_THAT_CAPITALISE_NOUNS = ("de", "lb", "gsw")
_WORD_BEFORE_NOUN = regex.compile(r"\w+e[mnrs]?|[dkms]?ein|ihr|das|[ai]m|zu[mr]?|in|auf|viel|\d.*")
_PREPOSITIONS_BEFORE_NAME = ("von", "für", "an")

_WORD = regex.compile(r"\w+(?:['’-]\w+)*")
_CLAUSE = regex.compile(r"(?:(?i:\b\L<titles>\.)|[^.,;:!?…\n，、。！？])+", titles=TITLES)
_OPENING_CLAUSE = regex.compile(r"[^,!?\n，、。！？]{1,40}(?:[,!]\s+|[，、！]\s*)(?=\w)")


class _Clause(NamedTuple):
    """The words between two punctuation marks."""

    words: list[str]
    follows_comma: bool
    precedes_comma: bool

    @property
    def is_set_off(self) -> bool:
        return self.follows_comma or self.precedes_comma


class NameLeakDetector:
    """Finds names that neither the message, a trusted translation of it nor the glossary has."""

    def __init__(self, request: Request, trusted_translation: str) -> None:
        language = languages.base(request.pair.target)
        self._capitalises_nouns = language in _LANGUAGES_THAT_CAPITALISE_NOUNS
        terms = [term.target for term in request.terms]
        self._known_text = "\n".join([request.text, trusted_translation, *terms])
        self._known_words = set(_WORD.findall(self._known_text.lower()))

    def find(self, text: str) -> set[str]:
        """Returns the leaked names in a translation of the message."""
        # A protected span is no name, but still takes a word's place in its clause.
        for start, end in reversed(spans.protected(text)):
            text = f"{text[:start]}0{text[end:]}"
        leaked = set()
        for name, honorific in NAME_WITH_HONORIFIC.findall(text):
            # The first of the name's letters may belong to the word before it.
            spellings = (name.strip(), name[-1] + honorific)
            if not any(spelling in self._known_text for spelling in spellings):
                leaked.add(name)
        for clause in _clauses(text):
            for position, word in enumerate(clause.words):
                if self._is_written_as_name(clause, position) and self._is_unknown(word.lower()):
                    leaked.add(word)
        return leaked

    def without_leaked_salutation(self, text: str, source: str, engine_text: str | None) -> str:
        """Returns the text without an opening that only addresses someone by a leaked name.

        If the source has an opening, the engine's takes that place. Where neither dropping nor
        replacing it is possible, the text is returned unchanged.
        """
        opening = _OPENING_CLAUSE.match(text)
        if not (opening and self.find(opening[0]) and _is_salutation(opening[0])):
            return text
        rest = text[opening.end() :]
        if not chunks.opening(source):
            return text if _OPENING_CLAUSE.match(source) else rest
        engine_opening = chunks.opening(engine_text or "")
        return engine_opening + rest if engine_opening else text

    def _is_unknown(self, word: str) -> bool:
        is_common = word in TITLES or word in COURTESIES or POLITE_PRONOUN.fullmatch(word)
        is_part = len(word) >= MIN_LETTERS_OF_KNOWN_PART and word in self._known_text.lower()
        return not (is_common or is_part or word in self._known_words)

    def _is_written_as_name(self, clause: _Clause, position: int) -> bool:
        word = clause.words[position]
        follows_title = position > 0 and clause.words[position - 1].lower() in TITLES
        if follows_title and word[0].isalpha() and not word.islower():
            return True
        if not _is_capitalised(word):
            return False
        if position == 0:
            stands_alone = clause.is_set_off and len(clause.words) == 1
            return stands_alone or (clause.follows_comma and not self._capitalises_nouns)
        return not self._capitalises_nouns or _is_name_rather_than_noun(clause, position)


def _clauses(text: str) -> Iterator[_Clause]:
    for clause in _CLAUSE.finditer(text):
        follows_comma = text.endswith(",", 0, clause.start())
        precedes_comma = text.startswith(",", clause.end())
        yield _Clause(_WORD.findall(clause[0]), follows_comma, precedes_comma)


def _is_capitalised(word: str) -> bool:
    """Whether a word has a name's capital, and is neither an acronym nor a code."""
    is_acronym = word.isupper() and len(word) <= MAX_ACRONYM_LETTERS
    return looks_like_name(word) and not is_acronym and not _has_digit(word)


def _is_name_rather_than_noun(clause: _Clause, position: int) -> bool:
    """Whether a capitalised German word, not the first of its clause, stands where a name does."""
    words = clause.words
    previous = words[position - 1].lower()
    if len(words[position]) > MAX_GERMAN_NAME_LETTERS and previous not in COURTESIES:
        return False
    is_last = position == len(words) - 1
    if not is_last and _has_digit(words[position + 1]):
        return previous in GREETINGS  # otherwise a noun with its number: “für Auftrag 12”
    if previous in _PREPOSITIONS_BEFORE_NAME:
        return "Art" not in words[:position]  # “für Anna”, but not “eine Art von Pizza”
    if previous in COURTESIES and (position == 1 or is_last):
        return True  # “Hallo Anna”
    follows_capital = position > 1 and _is_capitalised(words[position - 1])
    if follows_capital and not POLITE_PRONOUN.fullmatch(previous):
        return True  # “Anna Schulz”
    return is_last and _is_short(clause) and not _WORD_BEFORE_NOUN.fullmatch(previous)


def _is_short(clause: _Clause) -> bool:
    """Whether a clause may do no more than address someone, as “Bis bald Anna” does."""
    if clause.is_set_off or clause.words[0].lower() in COURTESIES:
        return len(clause.words) <= MAX_WORDS_IF_SET_OFF
    return len(clause.words) <= MAX_WORDS_OTHERWISE


def _is_salutation(clause: str) -> bool:
    """Whether a clause only addresses someone, as “Hallo Anna,” and “田中様、” do."""
    words = _WORD.findall(clause.lower())
    if not 0 < len(words) <= MAX_SALUTATION_WORDS:
        return False
    first_word = words[0]
    name = NAME_WITH_HONORIFIC.search(clause)
    if name and len(words) == 1:
        return name.start() <= MAX_LETTERS_BEFORE_NAME_END and name.end() == len(first_word)
    return first_word in GREETINGS or first_word in TITLES


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))
