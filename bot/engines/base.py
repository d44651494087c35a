"""The interface that every engine implements.

An engine only translates segments. Masking, splitting, deadlines, cooldowns, the budget and the
cache are applied around it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from bot.engines.answers import Job
from bot.engines.faults import Cause
from bot.engines.fetching import Fetcher
from bot.engines.http_client import HttpClient
from bot.models.progress import DownloadProgress
from bot.records import Pair
from bot.settings import Settings

Hypotheses = Sequence[str]  # the translations of one segment, best first


@dataclass(frozen=True, slots=True)
class Resources:
    """What all engines of a pool share."""

    settings: Settings
    http: HttpClient
    fetcher: Fetcher
    progress: DownloadProgress


class Engine(ABC):
    """A translation service or a local model."""

    max_size: ClassVar[int]  # of all segments in one call together, as `size` measures them
    max_segments: ClassVar[int] = 50  # in one call
    deadline: ClassVar[float] = 10  # seconds for a whole message
    min_charge: ClassVar[int] = 0  # the fewest characters that a call counts against the budget
    by_sentence: ClassVar[bool] = False  # whether a segment is a sentence rather than a line
    local: ClassVar[bool] = False  # whether it runs on the bot's own machine

    concurrency: int = 64  # calls at a time
    third_party = False  # whether text leaves the operator's own machines
    paid = False  # a paid engine gets a budget even if the operator sets none

    def __init__(self, name: str, resources: Resources) -> None:
        """Reads the engine's settings, without using the network.

        Raises StarlingError if one is missing or invalid.
        """
        self.name = name
        self.resources = resources

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        """Whether the engine runs when `STARLING_ENGINES` is unset."""
        return True

    @staticmethod
    def size(text: str) -> int:
        """Returns the length of a text in the unit of `max_size`."""
        return len(text)

    def fits(self, text: str) -> bool:
        """Whether a text is short enough to be one segment."""
        return self.size(text) <= self.max_size

    def missing_model_cause(self, pair: Pair) -> Cause | None:
        """Returns why the pair's model is missing, if its download is running or has failed."""
        return None

    def takes_examples(self, job: Job) -> bool:
        """Whether the engine uses the job's example phrases, and is allowed to see them."""
        return False

    def known_pairs(self) -> Sequence[Pair]:
        """Returns pairs that need no download, for an engine that may lack English to German."""
        return ()

    async def close(self) -> None:
        """Stops whatever the engine has started, such as its worker processes."""
        return

    @abstractmethod
    def supports(self, pair: Pair) -> bool:
        """Whether the engine has the pair, as far as is known without I/O. True when in doubt."""

    @abstractmethod
    async def prepare(self, pair: Pair, wait_for_downloads: bool) -> None:
        """Fetches the model or the language list that the pair needs. Runs before each message."""

    @abstractmethod
    async def translate(self, segments: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        """Returns the hypotheses of each segment, or raises a Fault.

        The segments are masked, and contain no line break.
        """
