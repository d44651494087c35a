"""The values that pass between Starling's layers."""

import time
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.notes import Note

Formality = Literal["default", "formal", "informal"]
Origin = Literal["use", "edit", "import"]

# The user who speaks for the chat itself: a private chat's person, the terminal,
# or a group's anonymous admins. Group members go by their Telegram ids.
OWNER = 0

MEMORY = "memory"
RULES = "rules"


class Pair(NamedTuple):
    """A direction, as tags from `text.languages.parse`."""

    source: str
    target: str

    @property
    def flipped(self) -> "Pair":
        return Pair(self.target, self.source)


class Term(NamedTuple):
    """A glossary entry. A do-not-translate word is its own target."""

    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Request:
    text: str
    pair: Pair
    formality: Formality = "default"
    terms: tuple[Term, ...] = ()  # only those that occur in the text
    verbatim: tuple[str, ...] = ()  # stretches that the sender marked as code, or the like


@dataclass(frozen=True, slots=True)
class Row:
    """One wording, with the engines that wrote it, such as `deepl` and `t5#2`."""

    text: str
    engines: tuple[str, ...]
    stars: int = 1
    problems: tuple[Note, ...] = ()
    reasons: tuple[Note, ...] = ()

    @property
    def credit(self) -> str:
        return f"{'🌟' * self.stars} {', '.join(self.engines)}"


@dataclass(frozen=True, slots=True)
class Offer:
    """Rows as they were shown. An offer never changes, so a tap stores what the user saw."""

    id: int
    user: int
    message: int | None  # the Telegram message that it translates
    request: Request
    rows: tuple[Row, ...]


@dataclass(slots=True)
class Phrase:
    """A pair in a chat's corpus."""

    pair: Pair
    source: str
    target: str
    origin: Origin = "import"
    user: int = OWNER
    formality: Formality = "default"
    shown: tuple[Row, ...] = ()  # what a pick was made from, in order; text and engines only
    created: float = field(default_factory=time.time)
    id: int = 0


@dataclass(frozen=True, slots=True)
class Preferences:
    languages: tuple[str, ...] = ()  # empty until chosen
    formality: Formality = "default"
    disabled: tuple[str, ...] = ()
    pinned: str | None = None
    local_only: bool = False
    share_phrases: bool = False  # stored phrases may go into a third party's prompt
    automatic: bool = True  # in a group: translate every message, not just on /tr


@dataclass(frozen=True, slots=True)
class Chat:
    id: int  # ours; it stays when Telegram gives a group a new id
    name: str  # the Telegram chat id, or any name given on the command line
    title: str
    preferences: Preferences
