"""How much each engine's name counts. One model is one vote, whatever it is called."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache

from bot.records import MEMORY, RULES

_SAME_MODELS = {"libretranslate": "argos"}

FURTHER_VOICE = 0.3  # of a model's second hypothesis, beside its first
RULES_VOICE = 3.0  # the chat's own proposal starts as likely as three engines that agree


@lru_cache(maxsize=256)
def model(engine: str) -> str:
    name = engine.partition("#")[0]
    return _SAME_MODELS.get(name, name)


def is_vote(engine: str) -> bool:
    """Whether this is an engine's best answer, rather than a further one or the chat's own."""
    return "#" not in engine and engine not in (MEMORY, RULES)


@lru_cache(maxsize=256)
def voice(engine: str) -> float:
    """How likely its row is to be picked before anything is known, where an engine has 1."""
    name, further, number = engine.partition("#")
    place = int(number) if number.isdecimal() and len(number) < 3 else 2
    share = FURTHER_VOICE / max(place - 1, 1) if further else 1
    return share * (RULES_VOICE if name == RULES else 1)


def independent(
    rows: Sequence[Sequence[str]], twins: Callable[[str, str], bool] = operator.eq
) -> list[dict[str, float]]:
    """For each row, the voice of each engine that is no repeat of another in that row.

    A model's voices sum to those of its best answer, however many hypotheses it gave.
    """
    kept: list[dict[str, float]] = []
    sums: dict[str, float] = {}
    loudest: dict[str, float] = {}
    for engines in rows:
        voices: dict[str, float] = {}
        for engine in sorted(engines, key=voice, reverse=True):
            name = model(engine)
            if not any(name == model(other) or twins(name, model(other)) for other in voices):
                voices[engine] = voice(engine)
                sums[name] = sums.get(name, 0) + voices[engine]
                loudest[name] = max(loudest.get(name, 0), voices[engine])
        kept.append(voices)
    return [{e: v * loudest[model(e)] / sums[model(e)] for e, v in row.items()} for row in kept]
