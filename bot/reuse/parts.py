"""Divides a message into parts, each beside what the engines wrote for it."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.text import passages


class Part(NamedTuple):
    """A sentence of the message, or a few that the best engine translated as one."""

    sentences: range
    source: str
    separator: str  # what stands between its translation and the next part's
    engine_texts: list[str]  # the best engine's first; empty if no engine answered


def whole(message: str, sentences: Sequence[str], engine_texts: Sequence[str]) -> Part:
    """Returns all of the message as one part."""
    return Part(range(len(sentences)), message.strip(), "", list(engine_texts))


def divide(sentences: Sequence[str], engine_texts: Sequence[str], language: str) -> list[Part]:
    """Returns the parts in order. `engine_texts` are in `language`, and come best first."""
    if not engine_texts:
        return [
            Part(range(i, i + 1), sentence.strip(), _space_after(sentence) or " ", [])
            for i, sentence in enumerate(sentences)
        ]
    by_engine = [_by_sentences(sentences, text, language) for text in engine_texts]
    found = []
    for run in by_engine[0]:
        # Where the best engine has merged sentences, another one may have kept them apart.
        singles = [range(i, i + 1) for i in run]
        can_split = any(all(single in texts for single in singles) for texts in by_engine)
        for indices in singles if can_split else [run]:
            texts = [texts[indices] for texts in by_engine if indices in texts]
            source = "".join(sentences[indices.start : indices.stop]).strip()
            separator = _space_after(texts[0])
            found.append(Part(indices, source, separator, [text.strip() for text in texts]))
    return found


def join(parts: Sequence[Part], texts: Sequence[str]) -> str:
    """Returns the translation that has these texts for the parts."""
    return "".join(text + part.separator for part, text in zip(parts, texts, strict=True)).strip()


def _by_sentences(sentences: Sequence[str], text: str, language: str) -> dict[range, str]:
    """Returns an engine's text for each run of the message's sentences."""
    targets = passages.split(text, language)
    return {
        indices: "".join(targets[found.start : found.stop])
        for indices, found in passages.pair_in_order(sentences, targets)
    }


def _space_after(text: str) -> str:
    return text.removeprefix(text.rstrip())
