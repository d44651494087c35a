"""What the pool is asked, and what it answers."""

from dataclasses import dataclass
from typing import Literal

from bot.notes import Note
from bot.records import Phrase, Request


@dataclass(frozen=True, slots=True)
class Job:
    request: Request
    chat: int
    examples: tuple[Phrase, ...] = ()  # the chat's nearest stored pairs, most alike first
    share_examples: bool = False  # the chat lets them go to a third party


@dataclass(frozen=True, slots=True)
class Answer:
    """An engine's hypotheses, best first; or none, and why."""

    engine: str
    texts: tuple[str, ...] = ()
    failure: Note | None = None
    skipped: bool = False  # it lacks the language pair, which is no fault


@dataclass(frozen=True, slots=True)
class Status:
    engine: str
    third_party: bool  # text leaves the operator's own machines
    state: Literal["ready", "preparing", "resting", "unsupported"]
    detail: Note | None = None  # why it is not ready
    seconds: float | None = None  # its usual time to answer, once known
