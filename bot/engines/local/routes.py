"""Finds the models that translate a pair: one directly, or two that pivot through English."""

from collections.abc import Collection
from typing import NamedTuple

from bot.engines.codes import LanguageCodes, Spellings
from bot.records import Pair

PIVOT_LANGUAGE = "en"


class Direction(NamedTuple):
    """The languages of one model, in its publisher's own codes."""

    source: str
    target: str

    @property
    def name(self) -> str:
        return f"{self.source}-{self.target}"


Route = list[Direction]  # the models to run in turn; empty if there are none for the pair


def preferred(pair: Pair, spellings: Spellings, available: Collection[Direction]) -> Route:
    """Returns the route between the codes that the publisher would ideally have for the pair."""
    source = LanguageCodes(spellings, is_target=False).find(pair.source)
    target = LanguageCodes(spellings, is_target=True).find(pair.target)
    return _between(source, target, available)


def fallback(pair: Pair, spellings: Spellings, available: Collection[Direction]) -> Route:
    """Returns a route on which a variant that no model has becomes its language."""
    sources = LanguageCodes(spellings, is_target=False)
    sources.restrict_to(direction.source for direction in available)
    targets = LanguageCodes(spellings, is_target=True)
    targets.restrict_to(direction.target for direction in available)
    return _between(sources.find(pair.source), targets.find(pair.target), available)


def to_pair(direction: Direction, spellings: Spellings) -> Pair:
    """Returns the direction's languages as Starling's tags."""
    tags = {code: tag for tag, codes in spellings.items() for code in codes}
    source, target = direction
    return Pair(tags.get(source, source), tags.get(target, target))


def _between(source: str | None, target: str | None, available: Collection[Direction]) -> Route:
    if not source or not target or source == target:
        return []
    direct = [Direction(source, target)]
    pivoting = [Direction(source, PIVOT_LANGUAGE), Direction(PIVOT_LANGUAGE, target)]
    for route in (direct, pivoting):
        if all(direction in available for direction in route):
            return route
    return []
