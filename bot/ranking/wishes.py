"""Whether a row keeps to the chat's glossary and formality."""

from collections.abc import Iterator, Sequence

from bot.notes import Note
from bot.records import Request
from bot.text import formality, terms
from bot.text.spans import prose


def unmet(request: Request, texts: Sequence[str]) -> list[tuple[Note, ...]]:
    """For each text, a note for each term that it lacks, and one if its formality is wrong."""
    if not request.terms and request.formality == "default":
        return [() for _ in texts]
    return [tuple(_unmet(request, text)) for text in texts]


def _unmet(request: Request, text: str) -> Iterator[Note]:
    language = request.pair.target
    for term in request.terms:
        if terms.rendered(term, text, language):
            continue
        if term.source == term.target:
            yield Note("“{term}” should stay untranslated.", term=term.source)
        else:
            yield Note(
                "Your glossary has “{target}” for “{term}”.", target=term.target, term=term.source
            )
    if request.formality != "default":
        found = formality.of(prose(text, request.verbatim), language)
        if request.formality == "formal" and "informal" in found:
            yield Note("It is informal, and you asked for formal.")
        elif request.formality == "informal" and "formal" in found:
            yield Note("It is formal, and you asked for informal.")
