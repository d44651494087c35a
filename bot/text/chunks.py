"""Splits a sentence into chunks, which rules translate one by one: a short opening and the rest."""

import regex

from bot.text import passages

MAX_UNSPACED_OPENING_CHARACTERS = 8

# A chunk and its translation are about equally long, once the languages' difference is allowed for.
MIN_LENGTH_RATIO = 0.55
LENGTH_SMOOTHING = 12  # characters added to both lengths, because short chunks vary most

_OPENING = regex.compile(r"(?:[^\s\d.,!?，、。！？]{1,12} ?){1,3}+(?:, |[，、])(?=[^\W\d])")
_NAME_OR_NUMBER = regex.compile(r"\p{Lu}\p{LC}{2,}|\d+")


def opening(text: str) -> str:
    """Returns the text's opening of up to three words, such as “Okay, ”, or an empty string."""
    found = _OPENING.match(text)
    if found and (found[0].endswith(" ") or found.end() <= MAX_UNSPACED_OPENING_CHARACTERS):
        return found[0]
    return ""


def opening_and_rest(text: str) -> list[str]:
    """Returns the text's opening and the rest, or only the text if it has no opening."""
    start = opening(text)
    return [start, text.removeprefix(start)] if start else [text]


def aligned(source: str, target: str, language: str) -> list[tuple[str, str]]:
    """Returns the text with its translation and, where that is clear, each chunk with its own.

    A text of several sentences stays whole, because a translator may have changed their order.
    """
    sources, targets = opening_and_rest(source), opening_and_rest(target)
    is_split = len(sources) > 1 and correspond(sources, targets)
    if is_split and len(passages.split(source, language)) == 1:
        return [(source, target), *zip(sources, targets, strict=True)]
    return [(source, target)]


def correspond(sources: list[str], targets: list[str]) -> bool:
    """Whether a text and its translation were split in the same places.

    The chunks' lengths must be in proportion, and a copied name or number must stay in its chunk.
    """
    if len(sources) != len(targets):
        return False
    source_text = "".join(sources)
    scale = len(source_text) / sum(map(len, targets))
    for source, target in zip(sources, targets, strict=True):
        ratio = (len(source) + LENGTH_SMOOTHING) / (len(target) * scale + LENGTH_SMOOTHING)
        if not MIN_LENGTH_RATIO < ratio < 1 / MIN_LENGTH_RATIO:
            return False
        anchors = _NAME_OR_NUMBER.findall(target)
        if any(anchor in source_text and anchor not in source for anchor in anchors):
            return False
    return True
