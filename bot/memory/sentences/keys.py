"""The hashes under which a sentence is indexed. They are stored, so they must not change."""

import re
import zlib

_WORD = re.compile(r"\w+")
_WORD_WITH_DIGIT = re.compile(r"\w*\d[\w.,:/-]*")


def of_sentence(direction: str, sentence: str) -> set[int]:
    """Returns a hash of the sentence's words, and one without its capitalised words if it has any.

    Both ignore numbers, punctuation and case. So a sentence is found again with another order
    number or another customer's name.
    """
    first, *rest = _WORD.findall(_WORD_WITH_DIGIT.sub("0", sentence)) or [""]
    without_names = [word for word in rest if not word[0].isupper()]
    return {_hash(direction, [first, *rest]), _hash(direction, [first, *without_names])}


def _hash(direction: str, words: list[str]) -> int:
    return zlib.crc32(" ".join([direction, *words]).casefold().encode())
