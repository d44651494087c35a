"""Aligns the words of translation examples, for the genetic operators and for selection."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from bot.rules.examples import TranslationExample
from bot.rules.tokenising import Tokens
from bot.rules.variables import GAP
from bot.text import word_alignment
from bot.text.word_alignment import Link

MIN_LINK_PROBABILITY = 0.3


class Position(NamedTuple):
    """Where two linked words are among an example's source and target tokens."""

    source: int
    target: int


class AlignedExample(NamedTuple):
    """An example, its words in lower case, and which of those translate each other."""

    example: TranslationExample
    source_words: Tokens
    target_words: Tokens
    links: list[Link]

    def positions(self) -> dict[Link, Position]:
        """Returns the position of each link whose two words occur only once in the example."""
        source = [token.lower() for token in self.example.source]
        target = [token.lower() for token in self.example.target]
        return {
            (word, translation): Position(source.index(word), target.index(translation))
            for word, translation in self.links
            if source.count(word) == 1 and target.count(translation) == 1
        }


def align(examples: Sequence[TranslationExample]) -> list[AlignedExample]:
    """Returns the examples with their links. A target word is linked to one source word at most."""
    sentences = [(lower_words(each.source), lower_words(each.target)) for each in examples]
    all_links = _with_one_source_each(word_alignment.align(sentences, MIN_LINK_PROBABILITY))
    return [
        AlignedExample(example, source, target, links)
        for example, (source, target), links in zip(examples, sentences, all_links, strict=True)
    ]


def lower_words(tokens: Iterable[str]) -> Tokens:
    """Returns the words among the tokens in lower case. A gap counts as a word."""
    return tuple(token.lower() for token in tokens if token[0].isalpha() or token == GAP)


def _with_one_source_each(all_links: Sequence[Collection[Link]]) -> list[list[Link]]:
    """Gives each target word to the source word that is most likely to be translated by it."""
    link_counts = Counter(chain.from_iterable(all_links))
    source_counts = Counter(source for source, _ in link_counts.elements())

    def probability(link: Link) -> float:
        source, _ = link
        return link_counts[link] / source_counts[source]

    kept = []
    for links in all_links:
        # The most likely link comes last, and so replaces the others.
        sources = {target: source for source, target in sorted(links, key=probability)}
        kept.append([(source, target) for target, source in sources.items()])
    return kept
