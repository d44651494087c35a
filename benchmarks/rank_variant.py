"""Runs `starling rank` with some weights changed. `benchmarks.signals` starts it."""

import argparse
import sys

from bot.ranking import signals
from bot.ranking.taste import observations


def signal_name(signal: signals.Signal) -> str:
    return signal.measure.__name__


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", nargs="*", default=[], help="signals that get the weight 0")
    parser.add_argument("--first-row-weight", type=float, default=observations.FIRST_ROW_WEIGHT)
    arguments = parser.parse_args()

    observations.FIRST_ROW_WEIGHT = arguments.first_row_weight
    signals.SIGNALS = tuple(
        signal._replace(weight=0) if signal_name(signal) in arguments.without else signal
        for signal in signals.SIGNALS
    )
    # Imported only now, because the score reads the weights when it is imported.
    from bot.cli.main import main as starling

    sys.argv = ["starling", "rank"]
    starling()


if __name__ == "__main__":
    main()
