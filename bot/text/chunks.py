"""Splits a text into chunks, which rules translate one by one: sentences and short openings."""

from itertools import pairwise

import regex

from bot.text import spans

MAX_DEPTH = 2  # a text is split into sentences, and those again after their openings
MAX_SENTENCES = 40  # the rest of a longer text stays in the last one
MAX_UNSPACED_OPENING_CHARACTERS = 8

# A chunk and its translation are about equally long, once the languages' difference is allowed for.
MIN_LENGTH_RATIO = 0.55
LENGTH_SMOOTHING = 12  # characters added to both lengths, because short chunks vary most

_SENTENCE_END = regex.compile(r"[.!?…؟।] +(?=[^\d\s])|[。！？]+(?=\w)|\n\s*")
_OPENING = regex.compile(r"(?:[^\s\d.,!?，、。！？]{1,12} ?){1,3}+(?:[.,!] |[，、。！])(?=[^\W\d])")
_NAME_OR_NUMBER = regex.compile(r"\p{Lu}\p{LC}{2,}|\d+")


def sentences(text: str) -> list[str]:
    """Returns the text's sentences, which join to the text.

    Unlike those of `words.sentences`, they may also end before a small letter, as they do in chats.
    """
    ends = [end.end() for end in _SENTENCE_END.finditer(text)]
    if ends and "`" in text:  # only code can have a sentence's end inside it
        protected = spans.protected(text)
        ends = [end for end in ends if not any(start < end < stop for start, stop in protected)]
    edges = [0, *ends[: MAX_SENTENCES - 1], len(text)]
    return [text[start:end] for start, end in pairwise(edges) if start < end]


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


SPLITTERS = (sentences, opening_and_rest)


def all_chunks(text: str, depth: int = MAX_DEPTH) -> list[str]:
    """Returns the text itself and every distinct chunk that it can be split into."""
    found = [text]
    if depth == 0:
        return found
    for split in SPLITTERS:
        parts = split(text)
        if len(parts) > 1:
            for part in parts:
                found += all_chunks(part, depth - 1)
    return list(dict.fromkeys(found))


def aligned(source: str, target: str, depth: int = MAX_DEPTH) -> list[tuple[str, str]]:
    """Returns the text with its translation, and each chunk with its own where that is clear."""
    found = [(source, target)]
    if depth == 0:
        return found
    for split in SPLITTERS:
        sources = split(source)
        if len(sources) < 2:
            continue
        targets = split(target)
        if correspond(sources, targets):
            for source_chunk, target_chunk in zip(sources, targets, strict=True):
                found += aligned(source_chunk, target_chunk, depth - 1)
            break
    return found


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
