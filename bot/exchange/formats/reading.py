"""What every reader is told, and what it tells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from bot.errors import StarlingError
from bot.records import OWNER, Pair, Phrase
from bot.text import languages

MEGABYTE = 1_000_000
# One line or translation unit: no reader holds more of a file than this.
MAX_RECORD_BYTES = 8 * MEGABYTE


class Skip(Enum):
    EMPTY = auto()
    LONG = auto()
    LANGUAGE = auto()
    RAGGED = auto()


@dataclass(slots=True)
class Reading:
    pair: Pair | None = None  # as the user asked
    encoding: str | None = None  # as the user asked, and then as it was read
    usual: tuple[str, ...] = ()  # the languages to expect if the file names none
    user: int = OWNER
    line: int = 0
    done: float = 0  # the share of the file that has been read
    skipped: dict[Skip, tuple[int, int]] = field(default_factory=dict)  # how many; the first's line

    def skip(self, reason: Skip) -> None:
        count, line = self.skipped.get(reason, (0, self.line))
        self.skipped[reason] = (count + 1, line)

    def stated(self, source: str, target: str) -> Pair | None:
        """The direction of a record that states its own, unless the user asked for others."""
        tags = language(source), language(target)
        if tags[0] and tags[1] and (not self.pair or locate(self.pair, tags)):
            return Pair(tags[0], tags[1])
        self.skip(Skip.LANGUAGE)
        return None

    def unit(self, tags: tuple[str | None, ...], texts: Sequence[str]) -> Iterator[Phrase]:
        """Pairs the first text with each other one, or the two that the user asked for."""
        if len(tags) < 2:
            self.skip(Skip.EMPTY)
        elif self.pair:
            if found := locate(self.pair, tags):
                yield Phrase(self.pair, texts[found[0]], texts[found[1]], user=self.user)
            else:
                self.skip(Skip.LANGUAGE)
        else:
            for tag, text in zip(tags[1:], texts[1:], strict=True):
                if tags[0] and tag and tag != tags[0]:
                    yield Phrase(Pair(tags[0], tag), texts[0], text, user=self.user)
                else:
                    self.skip(Skip.LANGUAGE)


@lru_cache(maxsize=1024)
def language(label: str) -> str | None:
    try:
        return languages.parse(label[:60])
    except StarlingError:
        return None


@lru_cache(maxsize=1024)
def locate(pair: Pair, tags: tuple[str | None, ...]) -> tuple[int, int] | None:
    """Where the pair's languages are among `tags`."""
    sources, targets = (places(wanted, tags) for wanted in pair)
    return next(((s, t) for s in sources for t in targets if s != t), None)


def places(wanted: str, tags: Sequence[str | None]) -> list[int]:
    """Where `tags` has the language, best fit first: `pt` fits `pt-BR`, but `pt-PT` doesn't."""
    found = [
        (tag != wanted, not same, place)
        for place, tag in enumerate(tags)
        if tag
        if (same := languages.variety(tag) == languages.variety(wanted))
        or wanted == languages.base(tag)
        or tag == languages.base(wanted)
    ]
    return [place for *_, place in sorted(found)]


def damaged(line: int, cause: object) -> StarlingError:
    return StarlingError(
        "The file is damaged or cut off at line {line}: {cause}", line=line, cause=str(cause)[:200]
    )


def unreadable() -> StarlingError:
    return StarlingError(
        "I can't read this file. Send a whole TMX, CSV, TSV or xlsx file, or an export of mine."
    )


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise StarlingError(
            "The file is too large: the limit is {limit} MB, unpacked. Split it.",
            limit=limit // MEGABYTE,
        )
