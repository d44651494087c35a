"""Measures what Starling puts first for simulated users, beside simple baselines.

python -m benchmarks.replay DATA [--mode MODE] [--limit N]
"""

import argparse
from pathlib import Path

from benchmarks.replay.client import start_rank
from benchmarks.replay.modes import MODES, mean_of
from benchmarks.replay.tables import print_table


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks.replay", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--mode", action="append", choices=MODES, help="may be repeated")
    parser.add_argument("--limit", type=int, metavar="N", help="each stream's first N messages")
    arguments = parser.parse_args()

    for name in arguments.mode or MODES:
        mode = MODES[name]
        print(f"`{name}`: {mode.meaning}\n", flush=True)
        with start_rank() as client:
            runs = dict(mode.run(client, arguments.data, arguments.limit))
        runs["Mean"] = mean_of(runs.values())
        print_table("Stream", runs.items())


if __name__ == "__main__":
    main()
