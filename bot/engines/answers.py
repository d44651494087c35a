"""The values that pass between the engine pool and its callers."""

from dataclasses import dataclass, field

from bot.engines.faults import Cause
from bot.notes import Note
from bot.records import Phrase, Request


@dataclass(frozen=True, slots=True)
class Job:
    """A request to translate, with what the engines may know about its chat."""

    request: Request
    chat: int
    examples: tuple[Phrase, ...] = ()  # the chat's near matches, the most similar first
    share_examples: bool = False  # whether the chat lets them go to a third party


@dataclass(frozen=True, slots=True)
class Answer:
    """One engine's hypotheses, best first. If there are none, `failure` says why."""

    engine: str
    texts: tuple[str, ...] = ()
    failure: Note | None = None
    cause: Cause | None = field(default=None, compare=False)  # of the failure
    # What it took to get the answer. One from the cache keeps the figures of the first time.
    seconds: float = field(default=0, compare=False)  # without fetching a model or language list
    characters: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Status:
    """Whether an engine can translate a pair right now, and how fast it has been."""

    engine: str
    third_party: bool  # whether text leaves the operator's own machines
    not_ready_reason: Note | None = None  # None if it is ready
    average_seconds: float | None = None  # to answer; None until it has answered
    has_pair: bool = True  # also while the engine has not listed its languages
