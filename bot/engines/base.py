"""What an engine declares and does. Masking, splitting, deadlines and the cache are the pool's."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from bot.engines.answers import Job
from bot.engines.faults import Cause
from bot.engines.fetching import Fetcher
from bot.engines.web import Web
from bot.records import Pair
from bot.settings import Settings

Hypotheses = Sequence[str]  # for one text, best first


class Options(BaseModel, frozen=True):
    """The settings that every engine has; each overrides the engine's own default."""

    concurrency: PositiveInt | None = None
    deadline: float | None = Field(None, gt=0, allow_inf_nan=False)
    budget: NonNegativeInt | Literal["unlimited"] | None = None


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    web: Web
    fetcher: Fetcher


class Engine(ABC):
    max_size: ClassVar[int]  # of one call's texts together, as `size` counts
    max_texts: ClassVar[int] = 50
    concurrency: ClassVar[int] = 64
    deadline: ClassVar[float] = 10
    least_charge: ClassVar[int] = 0  # characters that one call counts against the budget
    by_sentence: ClassVar[bool] = False  # it takes single sentences, not whole lines
    local: ClassVar[bool] = False

    third_party = False
    paid = False  # so it gets a budget even if the operator sets none

    def __init__(self, name: str, context: Context) -> None:
        """Reads the settings, and raises StarlingError if one is missing. Contacts nothing."""
        self.name = name
        self.context = context

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        """Whether it runs when the operator names no engines."""
        return True

    @staticmethod
    def size(text: str) -> int:
        return len(text)

    def fits(self, text: str) -> bool:
        return self.size(text) <= self.max_size

    def obstacle(self, pair: Pair) -> Cause | None:
        """Why a model that the pair needs is not there yet."""
        return None

    def takes_examples(self, job: Job) -> bool:
        """Whether the chat's stored phrases may go to it."""
        return False

    @abstractmethod
    def supports(self, pair: Pair) -> bool:
        """As far as is known without I/O; true when in doubt."""

    @abstractmethod
    async def prepare(self, pair: Pair, patient: bool) -> None:
        """Fetches what the pair needs, through `context.fetcher` under the engine's name."""

    @abstractmethod
    async def translate(self, texts: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        """One result for each text, or a Fault. The texts are masked, and hold no line break."""

    def known_pairs(self) -> Sequence[Pair]:
        """Pairs that it has at hand, for an engine that may lack the common ones."""
        return ()
