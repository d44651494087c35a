"""The lexicon's entries, each of which links a word to one of its translations."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from bot.lexicon import vocabulary


class Link(NamedTuple):
    """A word and a translation, with their counts in the aligned sentences."""

    word: str  # normalised
    translation: str  # as it is usually written
    uses: int  # the sentences in which the two are aligned
    weight: float  # the sum of those alignments' likelihoods
    word_uses: int  # the sentences that have the word
    translation_uses: int  # the sentences that have the translation
    example: int  # the id of a phrase in which the two are aligned


# Returns the links of a normalised word, highest weight first.
FindLinks = Callable[[str], Sequence[Link]]


def merge(links_by_part: Sequence[Sequence[Link]]) -> list[Link]:
    """Adds up one word's links from several parts of a corpus. The highest weight comes first."""
    # Within a part, all links of a word have the same count for it.
    word_uses = sum(links[0].word_uses for links in links_by_part if links)
    by_translation: dict[str, list[Link]] = defaultdict(list)
    for link in chain.from_iterable(links_by_part):
        by_translation[vocabulary.normalise(link.translation)].append(link)
    merged = []
    for links in by_translation.values():
        strongest = max(links, key=lambda link: link.weight)
        total = strongest._replace(
            uses=sum(link.uses for link in links),
            weight=sum(link.weight for link in links),
            word_uses=word_uses,
            translation_uses=sum(link.translation_uses for link in links),
        )
        merged.append(total)
    return sorted(merged, key=lambda link: link.weight, reverse=True)
