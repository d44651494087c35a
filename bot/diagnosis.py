"""Finds settings that are valid but can't do what the operator meant, and says so in English."""

import logging
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations, permutations

from bot.engines import variables
from bot.engines.pool import Pool
from bot.records import Pair
from bot.settings import PREFIX, Settings, variable_name
from bot.speech import VoiceSettings
from bot.text.languages import name

MIN_SIMILARITY = 0.65  # of a variable's name to the one that is suggested for it

log = logging.getLogger(__name__)


def log_problems(settings: Settings, engines: Pool) -> None:
    for problem in (*unknown_variables(settings), *engine_problems(settings, engines)):
        log.warning("%s", problem)


def unknown_variables(settings: Settings) -> Iterator[str]:
    """Yields a sentence for each variable that nothing reads, with the likely right name.

    Call it after the front end has read its own sections of the settings.
    """
    settings.section(VoiceSettings, "voice")
    unread = settings.unread_variables()
    if not unread:
        return
    known = settings.known_variables().union(
        *map(variables.variables_of, variables.engine_names(settings))
    )
    for variable in sorted(unread - known):
        similar = _most_similar(variable, known)
        advice = f"Did you mean {similar}?" if similar else ".env.example lists them."
        yield f"{variable} is not a setting. {advice}"


def engine_problems(settings: Settings, engines: Pool) -> Iterator[str]:
    """Yields a sentence for each key that is not used, and each two languages without an engine."""
    for engine in variables.engine_names(settings):
        key = variable_name(engine, "key")
        is_idle = key in settings.variables and engine not in engines.names
        if is_idle and key in variables.variables_of(engine):
            yield f"{key} is set, but {engine} is not in STARLING_ENGINES."
    for source, target in combinations(settings.languages, 2):
        pair = Pair(source, target)
        if not _is_translated(pair, engines) and not _is_translated(pair.flipped, engines):
            yield (
                f"No engine translates between {name(source)} and {name(target)}. "
                "Add one, or change STARLING_LANGUAGES."
            )


def one_way_pairs(settings: Settings, engines: Pool) -> Iterator[str]:
    """Yields a sentence for each two of the languages that are translated only one way."""
    for source, target in permutations(settings.languages, 2):
        pair = Pair(source, target)
        if not _is_translated(pair, engines) and _is_translated(pair.flipped, engines):
            yield f"No engine translates {name(source)} into {name(target)}, only the other way."


def _most_similar(variable: str, known: set[str]) -> str | None:
    """Returns the known variable that was most likely meant, if any is close."""
    typed = variable.removeprefix(PREFIX)
    # With its first word, TELEGRAM_TOKEN is closer to TELEGRAM_URL than to TOKEN.
    spellings = (typed, typed.removeprefix("TELEGRAM_"))
    similarity, closest = max(
        (SequenceMatcher(None, candidate.removeprefix(PREFIX), spelling).ratio(), candidate)
        for candidate in known
        for spelling in spellings
    )
    return closest if similarity >= MIN_SIMILARITY else None


def _is_translated(pair: Pair, engines: Pool) -> bool:
    """Whether some engine has the pair. One that has not listed its languages yet may have it."""
    return any(status.has_pair for status in engines.status(pair))
