"""Finds terms in a message and in its translation, whatever their case and ending."""

from collections.abc import Iterable, Iterator

from bot.glossary import inflection
from bot.glossary.search import SearchableText
from bot.records import Term


def terms_in(terms: Iterable[Term], text: str, language: str) -> Iterator[Term]:
    """Yields the terms whose source is in the text as whole words, longest first.

    Each part of the text counts for one term only: the longest, or the earlier of equals.
    """
    searchable = SearchableText(text, language)
    taken: set[int] = set()
    for term in sorted(terms, key=lambda term: len(term.source), reverse=True):
        is_found = False
        for start, end in searchable.find(term.source, inflection.strict_forms):
            if not searchable.starts_word(start):
                continue
            if searchable.text[start:end].islower() and _needs_capitals(term):
                continue
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                is_found = True
        if is_found:
            yield term


def missing_targets(terms: Iterable[Term], text: str, language: str) -> list[Term]:
    """Returns the terms whose target a translation lacks, even inflected or in a compound."""
    searchable = SearchableText(text, language)
    return [term for term in terms if not _has_target(term, searchable)]


def _has_target(term: Term, translation: SearchableText) -> bool:
    if term.source != term.target:
        return bool(translation.find(term.target, inflection.loose_forms))
    # A name may be declined too, but "Apple" must not be found in "applications".
    if translation.contains(term.target):
        return True
    return bool(translation.find(term.target, inflection.strict_forms))


def _needs_capitals(term: Term) -> bool:
    """Whether the term is another word in lower case, as "IT" and the name "Apple" are."""
    is_untranslated_name = term.source == term.target and term.source != term.source.lower()
    return term.source.isupper() or is_untranslated_name
