"""Word translations from aligned pairs: directly, or through a pivot language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import regex
from rapidfuzz.fuzz import ratio

from bot.text import chunks, spans, words
from bot.text.word_alignment import align

SURE = 0.2
MAX_WORDS = 60  # in a sentence that is aligned
MAX_TRANSLATIONS = 20  # kept for a word
MAX_PIVOTS = 8
SHORT_EXAMPLE = 20  # characters
LONG_PHRASE = 80  # characters, from which it is aligned sentence by sentence
RARE = 20  # uses added to a translation, so that a rare one needs more than one link
ALIKE = 2  # what the same spelling adds, through a pivot

TERM_USES = 3
TERM_SHARE = 0.75
TERM_BYTES = 5  # shorter words are mostly grammar
COMMON = 0.03  # and so are those in a larger share of a big corpus's pairs
BIG = 500

# The l' of l'eau, but not the I' of I'll.
_ELIDED = regex.compile(r"\b\p{L}{1,2}['’](?=\p{L}{3})")


class Link(NamedTuple):
    word: str  # as `normal` gives it
    translation: str  # as it is usually written
    uses: int  # sentences in which the one translates the other
    weight: float  # those, each by how sure its alignment is
    word_uses: int
    translation_uses: int
    example: int  # a phrase


class Scored(NamedTuple):
    link: Link
    score: float


def normal(word: str) -> str:
    return word.lower().replace("’", "'")


def vocabulary(text: str) -> list[str]:
    text = spans.without_protected(text)
    if "'" in text or "’" in text:
        text = _ELIDED.sub("", text)
    return words.words(text)


def extract(phrases: Sequence[tuple[int, str, str]]) -> tuple[list[Link], list[Link]]:
    """Links from the sources' words and from the targets', given each phrase's id and texts."""
    # The last example written down stays, and a short one is the easiest to read.
    phrases = sorted(phrases, key=lambda phrase: -max(len(phrase[1]), SHORT_EXAMPLE))
    sentences = [(n, pair) for n, source, target in phrases for pair in _sentences(source, target)]
    sources, targets = (_Side([pair[side] for _, pair in sentences]) for side in (0, 1))
    uses: Counter[tuple[str, str]] = Counter()
    weights: dict[tuple[str, str], float] = defaultdict(float)
    examples: dict[tuple[str, str], int] = {}
    aligned = align(list(zip(sources.sentences, targets.sentences, strict=True)), SURE)
    for (phrase, _), links in zip(sentences, aligned, strict=True):
        uses.update(links.keys())
        for pair, likelihood in links.items():
            weights[pair] += likelihood
            examples[pair] = phrase
    heaviest = sorted(filter(_are_words, weights), key=weights.__getitem__, reverse=True)
    ranked = [(*pair, uses[pair], weights[pair], examples[pair]) for pair in heaviest]
    return (
        _links(ranked, sources, targets),
        _links([(row[1], row[0], *row[2:]) for row in ranked], targets, sources),
    )


class _Side:
    def __init__(self, written: list[list[str]]) -> None:
        normals = {word: normal(word) for word in set(chain.from_iterable(written))}
        self.sentences = [[normals[word] for word in sentence] for sentence in written]
        self.uses = Counter(chain.from_iterable(map(set, self.sentences)))
        # A capital at the start of a sentence says nothing about the word.
        spellings = Counter(chain.from_iterable(sentence[1:] for sentence in written))
        self.spelling = {normals[word]: word for word, _ in reversed(spellings.most_common())}


def _sentences(source: str, target: str) -> Iterator[tuple[list[str], list[str]]]:
    pairs = [(source, target)]
    if len(source) > LONG_PHRASE:
        sources, targets = chunks.sentences(source), chunks.sentences(target)
        if len(sources) > 1 and chunks.correspond(sources, targets):
            pairs = list(zip(sources, targets, strict=True))
    for pair in pairs:
        left, right = map(vocabulary, pair)
        if len(left) <= MAX_WORDS and len(right) <= MAX_WORDS:
            yield left, right


def _are_words(pair: tuple[str, str]) -> bool:
    return pair[0][0].isalpha() and pair[1][0].isalpha()


def _links(ranked: list[tuple[str, str, int, float, int]], own: _Side, other: _Side) -> list[Link]:
    found: dict[str, list[Link]] = defaultdict(list)
    for word, translation, uses, weight, example in ranked:
        if len(found[word]) < MAX_TRANSLATIONS:
            written = other.spelling.get(translation, translation)
            link = Link(
                word, written, uses, weight, own.uses[word], other.uses[translation], example
            )
            found[word].append(link)
    return [link for word in sorted(found) for link in found[word]]


def merged(parts: Sequence[Sequence[Link]]) -> list[Link]:
    """One word's links from several parts of a corpus as one list, most used first."""
    word_uses = sum(part[0].word_uses for part in parts)
    same: dict[str, list[Link]] = defaultdict(list)
    for link in chain.from_iterable(parts):
        same[normal(link.translation)].append(link)
    sums = [
        max(links, key=lambda link: link.weight)._replace(
            uses=sum(link.uses for link in links),
            weight=sum(link.weight for link in links),
            word_uses=word_uses,
            translation_uses=sum(link.translation_uses for link in links),
        )
        for links in same.values()
    ]
    return sorted(sums, key=lambda link: -link.weight)


def direct(links: Sequence[Link]) -> list[Scored]:
    """Best first: used often for the word, and seldom for others."""
    return _ranked([Scored(link, _forward(link) * _backward(link) ** 0.5) for link in links])


def chained(links: Sequence[Link], onward: Callable[[str], Sequence[Link]]) -> list[Scored]:
    """Through the pivot words that `links` lead to, after Kim, Kwon and Seo (2015).

    Each result carries the second link of its strongest path.
    """
    paths: dict[str, list[tuple[float, float, Link]]] = defaultdict(list)
    for first in links[:MAX_PIVOTS]:
        for second in onward(normal(first.translation)):
            # The root favours a word that several paths reach.
            forward = (_forward(first) * _forward(second)) ** 0.5
            backward = first.weight / first.translation_uses * _backward(second)
            paths[normal(second.translation)].append((forward, backward, second))
    scored = []
    for translation, ways in paths.items():
        score = sum(way[0] for way in ways) * sum(way[1] for way in ways) ** 0.5
        likeness = (ratio(links[0].word, translation) / 100) ** 2
        scored.append(Scored(max(ways)[2], score * (1 + ALIKE * likeness)))
    return _ranked(scored)


def is_term(link: Link, pairs: int) -> bool:
    """Whether a word of some weight is translated one way, in a corpus of that many pairs."""
    return (
        link.uses >= max(TERM_USES, TERM_SHARE * link.word_uses, link.translation_uses / 2)
        and min(len(link.word.encode()), len(link.translation.encode())) >= TERM_BYTES
        and (pairs < BIG or link.word_uses <= COMMON * pairs)
        and link.word != normal(link.translation)
    )


def _forward(link: Link) -> float:
    return link.weight / link.word_uses


def _backward(link: Link) -> float:
    return link.weight / (link.translation_uses + RARE)


def _ranked(scored: Sequence[Scored]) -> list[Scored]:
    total = sum(score for _, score in scored)
    return [Scored(link, score / total) for link, score in sorted(scored, key=lambda s: -s.score)]
