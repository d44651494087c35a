"""How large a corpus is, which engines its picks came from, and how often the first row won."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import pairwise
from typing import NamedTuple

from bot.corpus import statistics
from bot.corpus.database import Database, Db
from bot.records import Chat, Pair, Phrase
from bot.text.words import squeeze

SUMMED_PICKS = 5000
QUICK_PICKS = 200
_PERIODS = 10
_FEWEST_IN_PERIOD = 5


class Period(NamedTuple):
    start: date
    end: date
    first_row: float


@dataclass(frozen=True, slots=True)
class Summary:
    phrases: int
    picks: int  # rows used and wordings typed
    edits: int  # the wordings typed
    pairs: dict[Pair, int]  # largest first
    # The rest is of the latest SUMMED_PICKS picks.
    engines: dict[str, float]
    first_row: float | None
    periods: tuple[Period, ...]  # of equally many picks each, oldest first


async def summary(database: Database, chat: Chat) -> Summary:
    return await database.scan(_summary, chat.id)


async def engine_shares(database: Database, chat: Chat) -> dict[str, float]:
    """Of the latest picks. Engines with the same wording all count, so shares may sum past 1."""
    return _shares(await database.read(statistics.latest_picks, chat.id, QUICK_PICKS))


async def picture(summary: Summary) -> bytes:
    """A PNG of the engines' shares and of first-row use."""
    from bot.service import chart

    points = [period.first_row for period in summary.periods]
    span = (summary.periods[0].start, summary.periods[-1].end) if points else None
    return await asyncio.to_thread(chart.draw, summary.engines, points, span)


def _summary(db: Db, chat: int) -> Summary:
    pairs, origins = Counter[Pair](), Counter[str]()
    for pair, origin, count in statistics.sizes(db, chat):
        pairs[pair] += count
        origins[origin] += count
    picks = statistics.latest_picks(db, chat, SUMMED_PICKS)
    picks = sorted((pick for pick in picks if pick.shown), key=lambda pick: pick.created)
    return Summary(
        phrases=pairs.total(),
        picks=origins["use"] + origins["edit"],
        edits=origins["edit"],
        pairs=dict(pairs.most_common()),
        engines=_shares(picks),
        first_row=_first_row(picks) if picks else None,
        periods=_periods(picks) if picks else (),
    )


def _shares(picks: Sequence[Phrase]) -> dict[str, float]:
    wins = Counter[str]()
    for pick in picks:
        chosen = squeeze(pick.target)
        won = {_engine(name) for r in pick.shown if squeeze(r.text) == chosen for name in r.engines}
        # An engine that was shown and never chosen is listed too.
        wins.update({(e := _engine(name)): int(e in won) for r in pick.shown for name in r.engines})
    return {engine: count / len(picks) for engine, count in wins.most_common()}


def _engine(name: str) -> str:
    return name.partition("#")[0]


def _first_row(picks: Sequence[Phrase]) -> float:
    return sum(squeeze(pick.shown[0].text) == squeeze(pick.target) for pick in picks) / len(picks)


def _periods(picks: Sequence[Phrase]) -> tuple[Period, ...]:
    """By count, not by calendar: a quiet week's two picks would swing from 0 to 100%."""
    count = max(1, min(_PERIODS, len(picks) // _FEWEST_IN_PERIOD))
    edges = [len(picks) * step // count for step in range(count + 1)]
    groups = (picks[start:end] for start, end in pairwise(edges))
    return tuple(Period(_day(group[0]), _day(group[-1]), _first_row(group)) for group in groups)


def _day(pick: Phrase) -> date:
    return datetime.fromtimestamp(pick.created, UTC).date()
