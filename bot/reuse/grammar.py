"""Finds where stored wording may not agree, in gender, number or case, with a new message.

Starling knows no grammar. The engines have translated this very message, so they are the guide.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from icu4py.messageformat import MessageFormat
from rapidfuzz.distance import Indel

from bot.records import Phrase, Request
from bot.rules import feedback
from bot.rules.agreement import differ_only_in_ending
from bot.rules.salutations import GENDERED_ADDRESS
from bot.rules.wordings import Wording
from bot.text import pronouns
from bot.text.languages import base
from bot.text.words import words

# In these, what is said of a person changes with their gender: “inscrito”, “inscrita”.
_LANGUAGES_WITH_GENDERED_PREDICATES = (
    *("bg", "cs", "hr", "lt", "lv", "pl", "ru", "sk", "sl", "sr", "uk"),
    *("ca", "es", "fr", "it", "pt", "ro", "ar", "el", "he", "hi"),
)
_LABEL = re.compile(r"\d{4,}")  # a number this long, unlike a count, governs no ending
_COUNTED = re.compile(r"(?<![\d.,:])(\d{1,3}) ([^\W\d]+)")
_PLURAL_CATEGORY = "{n, plural, zero{zero} one{one} two{two} few{few} many{many} other{other}}"


def doubtful_word(
    wording: Wording, phrase: Phrase | None, request: Request, engine_texts: Sequence[str]
) -> str | None:
    """Returns a word of the wording that at least half of the engines have in another form.

    `phrase` is the one that the wording comes from. What the user corrected there, the engines
    will get wrong again, so that is no reason for doubt.
    """
    text, language = wording.text, request.pair.target
    has_other_name = any(not phrase or name not in phrase.source for name in wording.names)
    corrected = feedback.removed_words(phrase) if phrase and not has_other_name else set()
    is_unchanged = phrase is not None and _is_as_stored(text, phrase)
    # In other languages, an unchanged sentence's endings depend on nothing outside it.
    endings_matter = not is_unchanged or base(language) in _LANGUAGES_WITH_GENDERED_PREDICATES
    doubts: Counter[str] = Counter()
    for engine_text in engine_texts:
        found = _other_pronouns(text, engine_text, request, corrected)
        if endings_matter:
            found |= _other_endings(text, engine_text, corrected)
        if phrase:
            found |= _other_counted_words(text, engine_text, phrase)
        if has_other_name:
            found |= _other_gender(text, engine_text, language)
        doubts.update(found)
    in_doubt = (word for word, engines in doubts.items() if 2 * engines >= len(engine_texts))
    return min(in_doubt, default=None)


def _is_as_stored(text: str, phrase: Phrase) -> bool:
    """Whether the phrase's translation has the text, apart from long numbers and the final stop."""
    stored = _LABEL.sub("", phrase.target)
    return _LABEL.sub("", text.rstrip(".!")) in stored


def _other_endings(text: str, engine_text: str, corrected: Collection[str]) -> set[str]:
    """Returns the words that the engine has with another ending, between the same neighbours."""
    own, theirs = _lowered(text), _lowered(engine_text)
    found = set()
    own_done = theirs_done = 0
    for own_start, their_start, size in Indel.opcodes(own, theirs).as_matching_blocks():
        replaced, replacing = own[own_done:own_start], theirs[theirs_done:their_start]
        is_one_word = len(replaced) == len(replacing) == 1 and replacing[0] not in corrected
        if is_one_word and differ_only_in_ending(replaced[0], replacing[0]):
            found.add(replaced[0])
        own_done, theirs_done = own_start + size, their_start + size
    return found


def _other_pronouns(
    text: str, engine_text: str, request: Request, corrected: Collection[str]
) -> set[str]:
    """Returns the text's pronouns that the engine lacks, if it has others in their place."""
    if not pronouns.may_refer_back(request.text, request.pair.source):
        return set()
    own = pronouns.in_text(text, request.pair.target)
    theirs = pronouns.in_text(engine_text, request.pair.target)
    return own - theirs if (theirs - own).difference(corrected) else set()


def _other_counted_words(text: str, engine_text: str, phrase: Phrase) -> set[str]:
    """Returns the words after a count that needs a new plural form, where the engine has others."""
    language = phrase.pair.target
    stored_forms = {_plural_form(count, language) for count, _ in _COUNTED.findall(phrase.target)}
    theirs = dict(_COUNTED.findall(engine_text))
    return {
        word
        for count, word in _COUNTED.findall(text)
        if theirs.get(count) != word and _plural_form(count, language) not in stored_forms
    }


def _plural_form(count: str, language: str) -> str:
    """Returns the count's plural category in CLDR, such as “few” for 3 in Russian."""
    return MessageFormat(_PLURAL_CATEGORY, base(language)).format({"n": int(count)})


def _other_gender(text: str, engine_text: str, language: str) -> set[str]:
    """Returns the words that may show a person's gender, and that the engine doesn't bear out."""
    own, theirs = set(_lowered(text)), set(_lowered(engine_text))
    has_same_title = bool(own & theirs & GENDERED_ADDRESS)
    found = set() if has_same_title else (own - theirs) & GENDERED_ADDRESS
    if base(language) in _LANGUAGES_WITH_GENDERED_PREDICATES:
        last_letters = {word[-1] for word in theirs - own}
        found |= {word for word in own - theirs if word[-1] not in last_letters}
    return found


def _lowered(text: str) -> list[str]:
    return words(text.lower())
