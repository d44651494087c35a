"""Decides whether the reader should be warned not to rely on the first row."""

from bot.notes import Note
from bot.ranking.features import Features
from bot.records import Kind

# Two rows that are less similar in meaning than this say different things.
DISAGREE_BELOW = 0.65
# So do two nearly equal rows, if one of them misses this many of the message's tokens.
DISAGREE_FROM_TOKENS = 1


def about(first: int, features: Features) -> Note | None:
    """Returns one short warning about the row with that index, or None if there is no cause."""
    if features.rows[first].is_learned:
        return None
    engines = features.engines
    if all(map(features.priors.is_weak, engines)):
        if len(engines) == 1:
            return Note("Only a weak engine answered, so this may be wrong.")
        return Note("Only weak engines answered, so this may be wrong.")
    if any(_disagree(first, other, features) for other in _good_rows(features) if other != first):
        return Note("The engines disagree on what this means.")
    return None


def _good_rows(features: Features) -> list[int]:
    """Returns the rows that pass the checks and that a good engine put first."""
    return [
        i
        for i, row in enumerate(features.rows)
        if not features.problems[i].errors
        and any(
            candidate.kind is Kind.ENGINE and not features.priors.is_weak(candidate.engine)
            for candidate in row.candidates
        )
    ]


def _disagree(one: int, other: int, features: Features) -> bool:
    meanings = features.meanings
    if not meanings:
        return False
    text, other_text = features.rows[one].text, features.rows[other].text
    shortfalls = meanings.shortfall(text, [other_text]), meanings.shortfall(other_text, [text])
    return meanings.similarity(text, other_text) < DISAGREE_BELOW or any(
        shortfall.is_clear and shortfall.tokens >= DISAGREE_FROM_TOKENS for shortfall in shortfalls
    )
