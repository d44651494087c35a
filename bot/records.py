"""The values that all of Starling's features share. docs/architecture.md defines the terms."""

import re
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

from bot.notes import Note

Formality = Literal["default", "formal", "informal"]
# How a phrase entered the corpus: a tap on a row, the user's own wording, or a file.
Origin = Literal["use", "edit", "import"]

# The user id of a private chat's person, the terminal's user and a group's anonymous admins.
# Other members of a group go by their Telegram ids.
OWNER = 0

# The names that Starling's own candidates have in place of an engine's.
MEMORY = "memory"
RULES = "rules"

_RANKED_LABEL = re.compile(r"(.+)#([2-9]|[1-9][0-9]{1,5})", re.DOTALL)


class Pair(NamedTuple):
    """A source and a target language, as tags from `text.languages.parse`."""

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
    """A text to translate into one language, and what its translation must keep to."""

    text: str
    pair: Pair
    formality: Formality = "default"
    terms: tuple[Term, ...] = ()  # the glossary's terms that occur in the text
    verbatim: tuple[str, ...] = ()  # parts that the sender marked as code, a link or a mention


class Kind(Enum):
    """Where a candidate comes from."""

    ENGINE = auto()  # an engine's best hypothesis
    FURTHER_HYPOTHESIS = auto()  # an engine's second best, third best and so on
    MEMORY = auto()
    RULES = auto()


@dataclass(frozen=True, slots=True)
class Candidate:
    """One translation, as one engine, the memory or the rules proposed it."""

    text: str
    engine: str
    rank: int = 1  # among the hypotheses of that engine

    @classmethod
    def from_label(cls, label: str, text: str) -> "Candidate":
        """Returns the candidate that a label such as `deepl` or `t5#2` stands for."""
        if ranked := _RANKED_LABEL.fullmatch(label):
            return cls(text, ranked[1], int(ranked[2]))
        return cls(text, label)

    @property
    def label(self) -> str:
        """The engine and the rank as JSON spells them, such as `deepl` or `t5#2`."""
        return self.engine if self.rank == 1 else f"{self.engine}#{self.rank}"

    @property
    def kind(self) -> Kind:
        if self.engine == MEMORY:
            return Kind.MEMORY
        if self.engine == RULES:
            return Kind.RULES
        return Kind.ENGINE if self.rank == 1 else Kind.FURTHER_HYPOTHESIS

    @property
    def is_from_engine(self) -> bool:
        return self.kind in (Kind.ENGINE, Kind.FURTHER_HYPOTHESIS)


@dataclass(frozen=True, slots=True)
class Row:
    """One line of a ranked list: a wording, and all candidates that have it."""

    text: str
    candidates: tuple[Candidate, ...]
    stars: int = 1
    problems: tuple[Note, ...] = ()  # what the checks found
    reasons: tuple[Note, ...] = ()  # why it has its place, in words
    figures: tuple[Note, ...] = ()  # the measures behind those reasons
    doubt: Note | None = None  # for the first row: why the reader should not rely on it

    @classmethod
    def from_labels(cls, text: str, labels: Iterable[str]) -> "Row":
        """Returns the row that JSON spells as a text and its candidates' labels."""
        return cls(text, tuple(Candidate.from_label(label, text) for label in labels))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(candidate.label for candidate in self.candidates)

    @property
    def kinds(self) -> set[Kind]:
        return {candidate.kind for candidate in self.candidates}

    @property
    def warnings(self) -> tuple[Note, ...]:
        """What is shown under the row: its problems, and then any doubt."""
        return (*self.problems, self.doubt) if self.doubt else self.problems

    @property
    def credit(self) -> str:
        """The row's heading: its stars, and who wrote it."""
        engines = dict.fromkeys(candidate.engine for candidate in self.candidates)
        return f"{'🌟' * self.stars} {', '.join(engines)}"


@dataclass(frozen=True, slots=True)
class Offer:
    """A ranked list as it was shown. It never changes, so a tap stores what the user saw."""

    id: int
    user: int
    message: int | None  # the id of the Telegram message that it translates
    request: Request
    rows: tuple[Row, ...]


@dataclass(slots=True)
class Phrase:
    """A source text and its translation, as stored in a chat's corpus."""

    pair: Pair
    source: str
    target: str
    origin: Origin = "import"
    user: int = OWNER
    formality: Formality = "default"
    shown: tuple[Row, ...] = ()  # the rows that a pick was made from, without stars and notes
    created: float = field(default_factory=time.time)
    id: int = 0


class NearMatch(NamedTuple):
    """A stored phrase whose source resembles the message."""

    phrase: Phrase  # without the rows that it was picked from
    similarity: float  # of the two sources, from 0 to 1


@dataclass(frozen=True, slots=True)
class Preferences:
    """What a chat's users have chosen for it, as opposed to the operator's settings."""

    languages: tuple[str, ...] = ()  # empty until chosen
    formality: Formality = "default"
    disabled: tuple[str, ...] = ()  # engines
    pinned: str | None = None  # the engine whose row goes first
    local_only: bool = False
    share_phrases: bool = False  # stored phrases may go into a third party's prompt
    automatic: bool = True  # in a group: translate every message, not just on /tr


@dataclass(frozen=True, slots=True)
class Chat:
    """A Telegram chat or a named terminal chat. Each has its own corpus."""

    id: int  # Starling's own, which stays when Telegram gives a group a new id
    name: str  # the Telegram chat id, or any name given on the command line
    title: str
    preferences: Preferences
