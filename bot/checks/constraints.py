"""Whether a row keeps to the chat's glossary and formality."""

from collections.abc import Iterator, Sequence

from bot.glossary import matching
from bot.notes import Note
from bot.records import Request
from bot.text import formality
from bot.text.spans import without_protected


def unmet(request: Request, texts: Sequence[str]) -> list[tuple[Note, ...]]:
    """For each text, a note for each term that it lacks, and one if its formality is wrong."""
    return [
        (*_terms_lacking(request, text), *filter(None, [tone]))
        for text, tone in zip(texts, _tones(request, texts), strict=True)
    ]


def _terms_lacking(request: Request, text: str) -> Iterator[Note]:
    for term in request.terms:
        if matching.rendered(term, text, request.pair.target):
            continue
        if term.source == term.target:
            yield Note("“{term}” should stay untranslated.", term=term.source)
        else:
            yield Note(
                "Your glossary has “{target}” for “{term}”.", target=term.target, term=term.source
            )


def _tones(request: Request, texts: Sequence[str]) -> list[Note | None]:
    if request.formality == "default":
        return [None for _ in texts]
    if request.formality == "formal":
        note = Note("It is informal, and you asked for formal.")
    else:
        note = Note("It is formal, and you asked for informal.")
    found = formality.of(
        [without_protected(text, request.verbatim) for text in texts], request.pair.target
    )
    return [note if ways - {request.formality} else None for ways in found]
