"""The variables that stand in rules, and how they are filled in.

Each is one of Unicode's noncharacters, which no real text holds. Stored rules contain them, so
their code points must not change.
"""

from collections.abc import Sequence

import regex

# In a rule's source.
VALUE = "\ufdd0"  # a number, a code or a protected span
NAME = "\ufdd1"  # one or more capitalised words

# In a rule's source and in its target.
GAP = "\ufdd2"  # a few words that a word rule translates

# In a rule's target.
FINAL_PUNCTUATION = "\ufdd3"  # the full stop, comma or exclamation mark that ends the chunk
COPIES = "".join(map(chr, range(0xFDD8, 0xFDE4)))  # the source's first value or name, its second…
SWAPPED_COPIES = "".join(map(chr, range(0xFDE4, 0xFDF0)))  # the same, with 1,250.50 as 1.250,50

_ANY_VARIABLE = regex.compile("[\ufdd0-\ufdef]")
_PLAIN_NUMBER = regex.compile(r"[\d.,]+")
_SWAPPED_SEPARATORS = str.maketrans(".,", ",.")


def has_variable(text: str) -> bool:
    return _ANY_VARIABLE.search(text) is not None


def fill(target: str, copies: Sequence[str], punctuation: str, gap: str = "") -> str:
    """Returns a rule's target with the given texts in place of its variables."""
    if target.startswith(GAP):
        gap = capitalised(gap)
    texts = {GAP: gap, FINAL_PUNCTUATION: punctuation}
    for number, copy in enumerate(copies):
        texts[COPIES[number]] = copy
        texts[SWAPPED_COPIES[number]] = swap_separators(copy)
    return _ANY_VARIABLE.sub(lambda variable: texts[variable[0]], target)


def final_punctuation(text: str) -> str:
    """Returns the full stop, comma or exclamation mark that ends the text, or an empty string."""
    last = text.rstrip()[-1:]
    return last if last in (".", ",", "!") else ""


def swap_separators(value: str) -> str:
    """Returns a number with its points and commas exchanged, and any other value unchanged."""
    return value.translate(_SWAPPED_SEPARATORS) if _PLAIN_NUMBER.fullmatch(value) else value


def in_number_format_of(engine_text: str, text: str, copies: Sequence[str]) -> str:
    """Returns the text with its copied numbers written as the engine writes them.

    A template that was learned with “20” can't know that “3.69” becomes “3,69”.
    """
    for value in copies:
        swapped = swap_separators(value)
        if value not in engine_text and swapped in engine_text:
            text = text.replace(value, swapped)
    return text


def capitalised(text: str) -> str:
    """Returns the text with a capital first letter. Unlike `str.capitalize`, it lowers none."""
    return text[:1].upper() + text[1:]
