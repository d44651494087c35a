"""Finds the words that a corpus translates consistently, to suggest them for the glossary."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.lexicon import vocabulary
from bot.lexicon.links import FindLinks, Link
from bot.records import Term

MIN_USES = 3
MIN_SHARE_OF_WORD_USES = 0.75
MIN_SHARE_OF_TRANSLATION_USES = 0.5
# Short words are mostly function words. Counting bytes lets a Chinese word have fewer characters.
MIN_WORD_BYTES = 5
# So are frequent words, though only a large corpus shows which those are.
MAX_SHARE_OF_PHRASES = 0.03
LARGE_CORPUS_PHRASES = 500


class Suggestion(NamedTuple):
    """A possible term, and the number of sentences that translate it so."""

    term: Term
    uses: int


def among(words: Iterable[str], find_links: FindLinks, corpus_phrases: int) -> list[Suggestion]:
    """Returns a suggestion for each of the words that would make a good term, most used first."""
    found = []
    for word in sorted(words):
        links = find_links(word)
        if not links:
            continue
        best = links[0]
        if _is_consistent(best) and _is_worth_a_term(best, corpus_phrases):
            found.append(Suggestion(Term(word, best.translation), best.uses))
    return sorted(found, key=lambda suggestion: suggestion.uses, reverse=True)


def _is_consistent(link: Link) -> bool:
    return (
        link.uses >= MIN_USES
        and link.uses >= MIN_SHARE_OF_WORD_USES * link.word_uses
        and link.uses >= MIN_SHARE_OF_TRANSLATION_USES * link.translation_uses
    )


def _is_worth_a_term(link: Link, corpus_phrases: int) -> bool:
    """Whether the word is a content word, and changes in translation."""
    if min(len(link.word.encode()), len(link.translation.encode())) < MIN_WORD_BYTES:
        return False
    is_frequent = link.word_uses > MAX_SHARE_OF_PHRASES * corpus_phrases
    if is_frequent and corpus_phrases >= LARGE_CORPUS_PHRASES:
        return False
    return link.word != vocabulary.normalise(link.translation)
