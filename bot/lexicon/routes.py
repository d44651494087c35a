"""Finds which of a chat's directions lead from one language to another."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.records import Pair
from bot.text.languages import base, variety

MAX_PIVOT_LANGUAGES = 3


class Edge(NamedTuple):
    """An edge in the graph of a chat's languages: a stored direction, read forward or backward."""

    direction: str
    backward: bool

    @property
    def pair(self) -> Pair:
        stored = Pair(*self.direction.split(">"))
        return stored.flipped if self.backward else stored

    def starts_at(self, language: str) -> bool:
        """Whether the edge starts at any variety of the language."""
        return base(self.pair.source) == base(language)

    def ends_at(self, language: str) -> bool:
        """Whether the edge ends at that variety. A direction keeps only its target's variety."""
        wanted = base(language) if self.backward else variety(language)
        return self.pair.target == wanted


class PivotRoute(NamedTuple):
    """The edges that lead to a third language, and on from it."""

    language: str
    to_pivot: tuple[Edge, ...]
    from_pivot: tuple[Edge, ...]


class Routes(NamedTuple):
    """All ways from one language to another."""

    direct: tuple[Edge, ...]
    pivots: list[PivotRoute]

    @property
    def edges(self) -> list[Edge]:
        edges = list(self.direct)
        for route in self.pivots:
            edges += route.to_pivot + route.from_pivot
        return edges

    @property
    def directions(self) -> set[str]:
        return {edge.direction for edge in self.edges}


def find_routes(directions: Iterable[str], pair: Pair) -> Routes:
    """Returns the routes from the pair's source to its target, over those stored directions."""
    edges = [Edge(direction, backward) for direction in directions for backward in (False, True)]
    from_source = [edge for edge in edges if edge.starts_at(pair.source)]
    to_target = [edge for edge in edges if edge.ends_at(pair.target)]
    direct = tuple(edge for edge in from_source if edge in to_target)

    third_languages = {base(edge.pair.target) for edge in from_source} - set(map(base, pair))
    pivots = []
    for language in sorted(third_languages):
        to_pivot = tuple(edge for edge in from_source if base(edge.pair.target) == language)
        from_pivot = tuple(edge for edge in to_target if edge.starts_at(language))
        if from_pivot:
            pivots.append(PivotRoute(language, to_pivot, from_pivot))
    return Routes(direct, pivots[:MAX_PIVOT_LANGUAGES])
