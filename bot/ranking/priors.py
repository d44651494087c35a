"""How good each engine is expected to be before a user has made any pick.

A prior is the weight of an engine's vote, where the best commercial engines have 1.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

STATED = {
    # Mozilla's evaluation on FLORES (mozilla/firefox-translations-models, December 2025) gives
    # a mean COMET of 89.2 to Google, 87.0 to Firefox and 80.9 to Argos. On its outputs, Azure is
    # within a point of chrF of Google.
    "google": 1.0,
    "azure": 1.0,
    "firefox": 0.3,
    "argos": 0.1,
    "libretranslate": 0.1,  # it serves Argos's models
    # Not measured. They are commercial engines of the same kind as Google's.
    "deepl": 1.0,
    "yandex": 1.0,
    "baidu": 1.0,
    # Measured with `starling evaluate`; docs/results.md has the figures.
    "t5": 0.1,
    # Not measured beside another engine. It is rule-based, and all the others are neural.
    "apertium": 0.05,
}
# For any other engine, such as an `llm`, whose model may be anything.
UNPROVEN = 0.5
# An engine below this is weak: alone, its answer comes with a warning.
WEAK_BELOW = 0.2
# An early reply waits for an engine whose prior is this many times that of all who have answered.
MUCH_STRONGER = 2.9


@dataclass(frozen=True, slots=True)
class Priors:
    """The engines' priors for one language pair."""

    measured: Mapping[str, float] = field(default_factory=dict)  # by `starling evaluate --apply`

    def of(self, engine: str) -> float:
        return self.measured.get(engine) or STATED.get(engine, UNPROVEN)

    def best(self, engines: Iterable[str]) -> float:
        """Returns the highest prior among the engines, or 0 if there are none."""
        return max(map(self.of, engines), default=0)

    def source(self, engine: str) -> Literal["measured", "stated", "unproven"]:
        """Returns where the engine's prior comes from."""
        if engine in self.measured:
            return "measured"
        return "stated" if engine in STATED else "unproven"

    def is_known(self, engine: str) -> bool:
        return self.source(engine) != "unproven"

    def is_weak(self, engine: str) -> bool:
        return self.of(engine) < WEAK_BELOW
