"""What a format's reader is told about a file, and what it records while reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bot.exchange.language_tags import Tags, find_pair, parse_language
from bot.records import OWNER, Pair, Phrase


class SkipReason(Enum):
    """Why an entry of a file is not imported."""

    EMPTY_SIDE = auto()
    TOO_LONG = auto()
    OTHER_LANGUAGE = auto()
    EXTRA_CELLS = auto()


class Skipped(NamedTuple):
    """How many entries were skipped for one reason, and where the first of them is."""

    entries: int
    first_line: int


@dataclass(slots=True)
class ReadContext:
    """The user's options for reading one file, and the state of that reading."""

    pair: Pair | None = None  # the languages that the user asked for
    encoding: str | None = None  # the user's choice, or else the one that the reader detected
    likely_languages: tuple[str, ...] = ()  # for a file that names none
    user: int = OWNER
    line: int = 0  # where the current entry starts
    progress: float = 0  # the share of the file that has been read
    skipped: dict[SkipReason, Skipped] = field(default_factory=dict)

    def skip(self, reason: SkipReason) -> None:
        """Counts the current entry as skipped."""
        entries, first_line = self.skipped.get(reason, Skipped(0, self.line))
        self.skipped[reason] = Skipped(entries + 1, first_line)

    def pair_or_skip(self, source_label: str, target_label: str) -> Pair | None:
        """Returns the pair that an entry names for itself.

        Skips the entry if a language is unknown, or if the user asked for other languages.
        """
        source, target = parse_language(source_label), parse_language(target_label)
        if source and target and (not self.pair or find_pair(self.pair, (source, target))):
            return Pair(source, target)
        self.skip(SkipReason.OTHER_LANGUAGE)
        return None

    def phrases_or_skip(self, tags: Tags, texts: Sequence[str]) -> Iterator[Phrase]:
        """Yields the phrases of an entry that has one text for each tag, and skips the rest.

        If the user asked for no pair, the first text is the source of each other one.
        """
        if len(tags) < 2:
            self.skip(SkipReason.EMPTY_SIDE)
        elif not self.pair:
            source_tag, source_text = tags[0], texts[0]
            for tag, text in zip(tags[1:], texts[1:], strict=True):
                if source_tag and tag and tag != source_tag:
                    yield Phrase(Pair(source_tag, tag), source_text, text, user=self.user)
                else:
                    self.skip(SkipReason.OTHER_LANGUAGE)
        elif positions := find_pair(self.pair, tags):
            source, target = positions
            yield Phrase(self.pair, texts[source], texts[target], user=self.user)
        else:
            self.skip(SkipReason.OTHER_LANGUAGE)
