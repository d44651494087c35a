"""Puts rows together from the chat's wording for some sentences and the engines' for the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.notes import Note
from bot.ranking.drafts import LearnedRow, Priority
from bot.records import RULES, Candidate, Formality, Request
from bot.reuse import parts
from bot.reuse.choices import Choice, Chooser
from bot.reuse.parts import Part
from bot.text import formality

_FORMALITIES: tuple[Formality, ...] = ("formal", "informal")


class _Slot(NamedTuple):
    """A part of the message, its choices, and the formalities that each of its texts uses."""

    part: Part
    choices: Sequence[Choice]
    formalities: dict[str, set[Formality]]


class _Composition(NamedTuple):
    """A translation of the whole message, and the choices that went into it."""

    text: str
    choices: list[Choice]
    is_patch: bool  # some part is in an engine's words


async def compose(
    request: Request,
    user: int,
    sentences: Sequence[str],
    engine_texts: Sequence[str],
    chooser: Chooser,
) -> list[LearnedRow]:
    """Returns up to two rows: one with the wording that fits, and one with that in doubt too.

    `engine_texts` come best first.
    """
    language = request.pair.target
    whole = parts.whole(request.text, sentences, engine_texts)
    slots = [_slot(whole, await chooser.choices(whole), language)]
    fits_as_whole = any(each.wording.phrase and not each.doubt for each in slots[0].choices)
    if len(sentences) > 1 and not fits_as_whole:
        divided = parts.divide(sentences, engine_texts, language)
        by_part = [_slot(part, await chooser.choices(part), language) for part in divided]
        if any(slot.choices for slot in by_part):
            slots = by_part

    rows: list[LearnedRow] = []
    for allow_doubt in (False, True):
        found = _in_one_formality(slots, allow_doubt)
        if found and _is_worth_a_row(found) and all(row.text != found.text for row in rows):
            rows.append(_row(found, user, rank=len(rows) + 1))
    return rows


def _slot(part: Part, choices: Sequence[Choice], language: str) -> _Slot:
    texts = [*(choice.wording.text for choice in choices), *part.engine_texts]
    return _Slot(part, choices, dict(zip(texts, formality.of(texts, language), strict=True)))


def _in_one_formality(slots: Sequence[_Slot], allow_doubt: bool) -> _Composition | None:
    """Returns the composition, all formal or all informal, with most of the preferred choices."""

    def preference(found: _Composition) -> tuple[int, int]:
        preferred = [slot.choices[0] for slot in slots if slot.choices]
        return sum(choice in preferred for choice in found.choices), len(found.choices)

    found = (_in_formality(slots, each, allow_doubt) for each in _FORMALITIES)
    return max(filter(None, found), key=preference, default=None)


def _in_formality(
    slots: Sequence[_Slot], wanted: Formality, allow_doubt: bool
) -> _Composition | None:
    """Returns the composition in that formality, or None if some part has no text in it."""
    texts, chosen = [], []
    for part, choices, formalities in slots:
        fitting = [
            text for text, used in formalities.items() if len(slots) == 1 or used <= {wanted}
        ]
        usable = [each for each in choices if each.wording.text in fitting]
        if allow_doubt:
            # A rewrite that is in doubt comes after the cautious one, which has its own row.
            usable.sort(key=lambda each: not each.wording.phrase and not each.doubt)
        else:
            usable = [each for each in usable if not each.doubt]
        engine_texts = [text for text in part.engine_texts if text in fitting]
        if usable:
            chosen.append(usable[0])
            texts.append(usable[0].wording.text)
        elif engine_texts:
            texts.append(engine_texts[0])
        else:
            return None
    text = parts.join([slot.part for slot in slots], texts)
    return _Composition(text, chosen, is_patch=len(chosen) < len(slots))


def _is_worth_a_row(found: _Composition) -> bool:
    """Whether it has more to offer than one engine's earlier words among another's."""
    wordings = [choice.wording for choice in found.choices]
    return not found.is_patch or any(each.is_typed or not each.phrase for each in wordings)


def _row(found: _Composition, user: int, rank: int) -> LearnedRow:
    candidate = Candidate(found.text, RULES, rank)
    wordings = [choice.wording for choice in found.choices if choice.wording.phrase]
    doubt = next((choice.doubt for choice in found.choices if choice.doubt), None)
    if doubt or not any(each.is_typed and each.user in (user, None) for each in wordings):
        return LearnedRow(candidate, Priority.NONE, None, doubt)
    reason = Note("It has your saved wording, and an engine's for any other sentence.")
    return LearnedRow(candidate, Priority.STORED_SENTENCES, reason)
