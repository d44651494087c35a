"""Cuts a text into the pieces that rules translate one by one."""

from itertools import pairwise

import regex

from bot.text import spans

DEPTH = 2  # how often a piece is cut again
MAX_PIECES = 40
SKEW, SLACK = 0.55, 12  # how far the lengths of two matching pieces may differ

_SENTENCE_END = regex.compile(r"[.!?…؟।] +(?=[^\d\s])|[。！？]+(?=\w)|\n\s*")
_OPENING = regex.compile(r"(?:[^\s\d.,!?，、。！？]{1,12} ?){1,3}+(?:[.,!] |[，、。！])(?=[^\W\d])")
_LANDMARK = regex.compile(r"\p{Lu}\p{LC}{2,}|\d+")
_UNSPACED_OPENING = 8  # characters


def sentences(text: str) -> list[str]:
    """Unlike ICU's, these also end before a small letter, as sentences in chats do."""
    cuts = [end.end() for end in _SENTENCE_END.finditer(text)]
    if cuts and "`" in text:
        code = spans.protected(text)
        cuts = [cut for cut in cuts if not any(start < cut < end for start, end in code)]
    cuts = [0, *cuts[: MAX_PIECES - 1], len(text)]
    return [text[start:end] for start, end in pairwise(cuts) if start < end]


def opening(text: str) -> list[str]:
    """A short opening such as “Okay, ” and the rest."""
    found = _OPENING.match(text)
    if found and (found[0].endswith(" ") or found.end() <= _UNSPACED_OPENING):
        return [found[0], text[found.end() :]]
    return [text]


CUTTERS = (sentences, opening)


def every(text: str, depth: int = DEPTH) -> list[str]:
    """The text and all that it can be cut into."""
    found = [text]
    for cut in CUTTERS if depth else ():
        if len(parts := cut(text)) > 1:
            found += [piece for part in parts for piece in every(part, depth - 1)]
    return list(dict.fromkeys(found))


def paired(source: str, target: str, depth: int = DEPTH) -> list[tuple[str, str]]:
    """The pair, and the pairs of pieces that it falls into."""
    found = [(source, target)]
    for cut in CUTTERS if depth else ():
        if len(sources := cut(source)) > 1 and correspond(sources, targets := cut(target)):
            for parts in zip(sources, targets, strict=True):
                found += paired(*parts, depth - 1)
            break
    return found


def correspond(sources: list[str], targets: list[str]) -> bool:
    """Whether a text and its translation are cut in the same places, by lengths and landmarks."""
    if len(sources) != len(targets):
        return False
    whole = "".join(sources)
    scale = len(whole) / sum(map(len, targets))
    return all(
        SKEW < (len(source) + SLACK) / (len(target) * scale + SLACK) < 1 / SKEW
        and all(mark in source or mark not in whole for mark in _LANDMARK.findall(target))
        for source, target in zip(sources, targets, strict=True)
    )
