"""Splits texts into the words that the lexicon has entries for."""

import regex

from bot.text import spans, words

# The l' of l'eau, but not the I' of I'll.
_ELISION = regex.compile(r"\b\p{L}{1,2}['’](?=\p{L}{3})")


def normalise(word: str) -> str:
    """Returns the spelling under which a word is stored and compared."""
    return word.lower().replace("’", "'")


def split(text: str) -> list[str]:
    """Returns the text's words as they are written, without protected spans and elided articles."""
    text = spans.without_protected(text)
    if "'" in text or "’" in text:  # much quicker than the search
        text = _ELISION.sub("", text)
    return words.words(text)


def headword(query: str) -> str:
    """Returns the word to look up for what a user typed: `rechnung` for “Rechnung?”."""
    query = words.normalise_spacing(query)
    found = split(query)
    return normalise(found[0] if len(found) == 1 else query)
