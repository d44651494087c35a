"""How large a corpus is, which engines its picks came from, and how often the first row won."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import pairwise
from typing import NamedTuple

from bot.records import Phrase
from bot.text.words import normalise_spacing

_MAX_PERIODS = 10
_MIN_PICKS_IN_PERIOD = 5


class Period(NamedTuple):
    start: date
    end: date
    first_row_share: float


@dataclass(frozen=True, slots=True)
class Statistics:
    """What /stats shows. The shares and periods are of the latest picks only."""

    phrases: int
    picks: int
    engine_shares: dict[str, float]
    first_row_share: float | None  # None without picks
    periods: tuple[Period, ...]  # of equally many picks each, oldest first


def summarise(phrases: int, picks: int, latest_picks: Sequence[Phrase]) -> Statistics:
    """Returns the statistics of a corpus with that many phrases and picks."""
    # An imported pick may lack the rows that it was made from.
    with_rows = sorted((pick for pick in latest_picks if pick.shown), key=lambda p: p.created)
    if not with_rows:
        return Statistics(phrases, picks, {}, None, ())
    return Statistics(
        phrases, picks, engine_shares(with_rows), _first_row_share(with_rows), _periods(with_rows)
    )


def engine_shares(picks: Sequence[Phrase]) -> dict[str, float]:
    """Returns, for each engine that was shown, the share of picks whose wording it had written.

    All engines with the chosen wording count, so the shares may add up to more than 1.
    """
    wins = Counter[str]()
    for pick in picks:
        chosen = normalise_spacing(pick.target)
        shown = [candidate for row in pick.shown for candidate in row.candidates]
        winners = {each.engine for each in shown if normalise_spacing(each.text) == chosen}
        wins.update({each.engine: int(each.engine in winners) for each in shown})
    return {engine: count / len(picks) for engine, count in wins.most_common()}


def _first_row_share(picks: Sequence[Phrase]) -> float:
    first_rows = sum(
        normalise_spacing(pick.shown[0].text) == normalise_spacing(pick.target) for pick in picks
    )
    return first_rows / len(picks)


def _periods(picks: Sequence[Phrase]) -> tuple[Period, ...]:
    """Splits the picks by count, since a quiet week's two picks would swing from 0 to 100%."""
    count = max(1, min(_MAX_PERIODS, len(picks) // _MIN_PICKS_IN_PERIOD))
    edges = [len(picks) * step // count for step in range(count + 1)]
    groups = (picks[start:end] for start, end in pairwise(edges))
    return tuple(
        Period(_day(group[0]), _day(group[-1]), _first_row_share(group)) for group in groups
    )


def _day(pick: Phrase) -> date:
    return datetime.fromtimestamp(pick.created, UTC).date()
