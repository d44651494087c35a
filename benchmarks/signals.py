"""Measures what each signal adds to the ranking, by replaying with its weight set to 0.

    python -m benchmarks.signals DATA [--mode MODE] [--limit N] [--hasty]

Each row of the table is a whole replay, so `--limit` saves much time.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.rank_variant import signal_name
from benchmarks.replay import modes, users
from benchmarks.replay.client import RankClient, start_rank
from benchmarks.replay.modes import Runs
from benchmarks.replay.streams import read_streams
from benchmarks.replay.tables import print_table
from benchmarks.replay.users import STARLING, StyleHistory
from bot.ranking.signals import SIGNALS
from bot.ranking.taste.observations import FIRST_ROW_WEIGHT

RANK_VARIANT = (sys.executable, "-m", "benchmarks.rank_variant")
# The share of messages at which each user taps the first row unread.
HASTE = {"Careful user": 0, "Hasty user": 0.5}


def switch(client: RankClient, data: Path, limit: int | None) -> Runs:
    """The `style` mode for users who have lately changed their formality."""
    history = StyleHistory(picks_in_other_style=100, picks=10)
    return modes.style_after(history, client, data, user_count=4)


def imported(client: RankClient, data: Path, limit: int | None) -> Runs:
    """The `style` mode for users who have imported phrases and made no pick."""
    return modes.style_after(StyleHistory(imports=30), client, data, user_count=4)


COLUMNS = {
    "pick": modes.pick,
    "rated": modes.rated,
    "style": modes.style,
    "switch": switch,
    "import": imported,
}


def without_each_signal(data: Path, limit: int | None, columns: Sequence[str]) -> Runs:
    """Yields Starling's figure in each mode: with all signals, without each, and with none."""
    names = [signal_name(signal) for signal in SIGNALS]
    variants = {"All": []}
    variants |= {f"Without `{name}`": [name] for name in names}
    variants["None"] = names
    for variant, left_out in variants.items():
        figures = {}
        with start_rank([*RANK_VARIANT, "--without", *left_out]) as client:
            for column in columns:
                runs = COLUMNS[column](client, data, limit)
                figures[column] = fmean(run[STARLING] for _, run in runs)
        yield variant, figures


def with_each_first_row_weight(data: Path, limit: int | None) -> Runs:
    """Yields the `pick` figure of each user, when a tap on the first row counts fully or less."""
    for weight in (1, FIRST_ROW_WEIGHT):
        with start_rank([*RANK_VARIANT, "--first-row-weight", str(weight)]) as client:
            figures = {user: fmean(_gaps_closed(client, data, limit, user)) for user in HASTE}
        yield str(weight), figures


def _gaps_closed(client: RankClient, data: Path, limit: int | None, user: str) -> Iterator[float]:
    for name, messages in read_streams(data, "wmt"):
        translator = next(iter(messages[0]["references"]))
        figures = users.tap_nearest_to_reference(
            client, f"{name}/{user}", messages[:limit], translator, HASTE[user]
        )
        yield figures[STARLING]


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks.signals", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--mode", action="append", choices=COLUMNS, help="may be repeated")
    parser.add_argument("--limit", type=int, metavar="N", help="each stream's first N messages")
    parser.add_argument("--hasty", action="store_true", help="vary the first row's weight instead")
    arguments = parser.parse_args()

    data, limit = arguments.data, arguments.limit
    if arguments.hasty:
        print_table("Weight of a tap on the first row", with_each_first_row_weight(data, limit))
    else:
        print_table("Signals", without_each_signal(data, limit, arguments.mode or list(COLUMNS)))


if __name__ == "__main__":
    main()
