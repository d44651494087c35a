"""Which stored translations of this very text are offered again, and with what claim."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from bot.notes import Note
from bot.records import Phrase, Request
from bot.text.words import squeeze

MAX_RECALLED = 3


class Claim(IntEnum):
    """Why a remembered wording should come first, strongest first."""

    CHOSEN = 4
    CHOSEN_IN_OTHER_CASE = 3
    IMPORTED = 2
    IMPORTED_IN_OTHER_CASE = 1
    NONE = 0


class Recalled(NamedTuple):
    text: str
    claim: Claim
    reason: Note


def recall(
    request: Request, user: int, phrases: Sequence[Phrase], answers: Mapping[str, str]
) -> list[Recalled]:
    """Strongest claim first. `phrases` are newest first; `answers` are the engines' own."""
    text = squeeze(request.text)
    latest: dict[object, Recalled] = {}
    for phrase in phrases:
        source = squeeze(phrase.source)
        exact = source == text
        if exact or (source.casefold() == text.casefold() and _borne_out(phrase, answers)):
            claim, reason = _claim(request, user, phrase, exact)
            wording = phrase.target if exact else _in_the_engines_case(phrase.target, answers)
            # However often someone picked, only their latest choice speaks.
            speaker = (phrase.origin == "import", phrase.user, claim)
            latest.setdefault(speaker, Recalled(wording, claim, reason))
    return sorted(latest.values(), key=lambda recalled: -recalled.claim)[:MAX_RECALLED]


def _claim(request: Request, user: int, phrase: Phrase, exact: bool) -> tuple[Claim, Note]:
    if phrase.origin == "import":
        claim = Claim.IMPORTED if exact else Claim.IMPORTED_IN_OTHER_CASE
        return claim, Note("This is the translation in your imported phrases.")
    if phrase.user != user:
        return Claim.NONE, Note("Someone else in this chat chose this.")
    if phrase.formality != request.formality:
        return Claim.NONE, Note("You chose this under another formality setting.")
    return Claim.CHOSEN if exact else Claim.CHOSEN_IN_OTHER_CASE, Note("You chose this last time.")


def _borne_out(phrase: Phrase, answers: Mapping[str, str]) -> bool:
    """Whether letter case makes no difference to most engines: "US" is not "us"."""
    before = {engine: _folded(row.text) for row in phrase.shown for engine in row.engines}
    unmoved = sum(
        _folded(text) in (_folded(phrase.target), before.get(engine))
        or (engine not in before and _folded(text) in before.values())
        for engine, text in answers.items()
    )
    return unmoved > 0 and 2 * unmoved >= len(answers)


def _in_the_engines_case(target: str, answers: Mapping[str, str]) -> str:
    alike = [text for text in answers.values() if _folded(text) == _folded(target)]
    return alike[0] if alike and target not in alike else target


def _folded(text: str) -> str:
    return squeeze(text).casefold()
