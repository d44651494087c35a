"""Makes one wording of engines' texts that differ only in a first capital or a final full stop."""

from collections.abc import Sequence
from dataclasses import replace

from bot.records import Candidate, Request
from bot.text.languages import base
from bot.text.words import normalise_spacing

_FULL_STOPS = ".。।"
# Here a capital marks a noun, and so can change the meaning: "morgen", "Morgen".
_LANGUAGES_THAT_CAPITALISE_NOUNS = ("de", "lb")


def unify(request: Request, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Returns the candidates, with each set of variants written as the one most like the message.

    Only a message that ends in a word has variants: engines differ on making it a sentence.
    """
    message = request.text
    if not message[-1:].isalnum():
        return list(candidates)
    ignores_capital = base(request.pair.target) not in _LANGUAGES_THAT_CAPITALISE_NOUNS

    def bare(text: str) -> tuple[str, ...]:
        if _has_full_stop(text):
            text = text[:-1]
        if ignores_capital:
            text = text[:1].lower() + text[1:]
        return tuple(map(normalise_spacing, text.splitlines()))

    def unlike_message(text: str) -> tuple[bool, bool]:
        return _has_full_stop(text), text[:1].islower() != message[:1].islower()

    chosen: dict[tuple[str, ...], str] = {}
    for text in sorted((candidate.text for candidate in candidates), key=unlike_message):
        chosen.setdefault(bare(text), text)
    return [replace(candidate, text=chosen[bare(candidate.text)]) for candidate in candidates]


def _has_full_stop(text: str) -> bool:
    return text.endswith(tuple(_FULL_STOPS)) and not text.endswith("..")
