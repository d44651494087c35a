"""The keys under which terms are indexed, so that a lookup doesn't grow with the glossary.

If a term occurs in a text, then each of the term's keys is among the text's keys.
"""

from bot.glossary import inflection
from bot.text.scripts import without_accents

# In a script without spaces, keys are runs of up to this many characters.
NGRAM_CHARACTERS = 3


def for_term(term: str) -> list[str]:
    """Returns the keys that the term may be indexed under, longest first."""
    keys = []
    for word in _words(term):
        if inflection.UNSPACED_LETTER.match(word):
            keys += _ngrams(word, min(len(word), NGRAM_CHARACTERS))
        else:
            keys.append(inflection.root(word))
    return sorted(keys, key=len, reverse=True)


def for_text(text: str) -> set[str]:
    """Returns the keys of all terms that could occur in the text."""
    keys: set[str] = set()
    for word in set(_words(text)):
        if inflection.UNSPACED_LETTER.match(word):
            for size in range(1, NGRAM_CHARACTERS + 1):
                keys.update(_ngrams(word, size))
        else:
            keys.update(_possible_roots(word))
    return keys


def _words(text: str) -> list[str]:
    return inflection.WORD.findall(without_accents(text).lower())


def _ngrams(word: str, size: int) -> list[str]:
    return [word[start : start + size] for start in range(len(word) - size + 1)]


def _possible_roots(word: str) -> list[str]:
    """Returns what is left of the word without each possible prefix and ending."""
    longest_prefix = inflection.MAX_CLITIC_LETTERS if inflection.SEMITIC_LETTER.match(word) else 0
    roots = []
    for start in range(longest_prefix + 1):
        earliest_end = max(start + 1, len(word) - inflection.MAX_ENDING_LETTERS)
        roots += [word[start:end] for end in range(earliest_end, len(word) + 1)]
    return roots
