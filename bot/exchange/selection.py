"""The languages and dates to which a user limits an export."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from bot.errors import StarlingError
from bot.exchange.language_tags import find_language, find_pair
from bot.records import Pair
from bot.text import languages

# Commas and arrows separate arguments too, as in `en->de`.
_SEPARATOR = re.compile(r"->|[\s,>→]")


@dataclass(frozen=True, slots=True)
class Selection:
    """The phrases in one language, or between two either way round, from a span of days."""

    languages: tuple[str, ...] | None = None
    since: date | None = None  # inclusive, in UTC
    until: date | None = None  # inclusive, in UTC

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise StarlingError("The first date is later than the second.")

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Selection":
        """Returns the selection for words such as `en de 2026-01-01 2026-02-01`, all optional."""
        arguments = [each for each in _SEPARATOR.split(" ".join(words)) if each]
        days = [cls.parse_day(each) for each in arguments if each[0].isdigit()]
        tags = [languages.parse(each) for each in arguments if not each[0].isdigit()]
        if len(days) > 2 or len(tags) > 2:
            raise StarlingError("Give two languages and two dates at most.")
        return cls(tuple(tags) or None, *days)

    @staticmethod
    def parse_day(text: str) -> date:
        """Returns the date that is written as in `2026-01-31`."""
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise StarlingError(
                "“{text}” is not a date such as 2026-01-31.", text=text[:40]
            ) from None

    @property
    def start_time(self) -> float:
        """The Unix time at which the first day begins."""
        return _midnight(self.since or date.min)

    @property
    def end_time(self) -> float:
        """The Unix time at which the last day is over."""
        return _midnight(self.until or date.max) + timedelta(days=1).total_seconds()

    def includes(self, pair: Pair) -> bool:
        """Whether phrases in that language pair are selected."""
        wanted = self.languages or ()
        if len(wanted) == 2:
            return find_pair(Pair(*wanted), pair) is not None
        return all(find_language(tag, pair) for tag in wanted)


def _midnight(day: date) -> float:
    return datetime.combine(day, time(), UTC).timestamp()
