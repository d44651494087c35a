"""The modes of the replay: which streams are played to which simulated users.

Each mode yields the name and figures of each run. `limit` cuts a stream to its first messages.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.replay import users
from benchmarks.replay.client import RankClient
from benchmarks.replay.streams import read_streams
from benchmarks.replay.users import Figures, Means, StyleHistory

ENGINE_SETS = (
    ("argos", "firefox"),
    ("argos", "google"),
    ("argos", "firefox", "google"),
    ("argos", "firefox", "google", "azure"),
)

Runs = Iterator[tuple[str, Figures]]


class Mode(NamedTuple):
    """One experiment, and what its figures mean."""

    run: Callable[[RankClient, Path, int | None], Runs]
    meaning: str


def pick(client: RankClient, data: Path, limit: int | None) -> Runs:
    for name, messages in read_streams(data, "wmt"):
        for translator in messages[0]["references"]:
            chat = f"{name}/{translator}"
            yield chat, users.tap_nearest_to_reference(client, chat, messages[:limit], translator)


def rated(client: RankClient, data: Path, limit: int | None) -> Runs:
    for name, messages in read_streams(data, "esa", "mqm", "sqm"):
        yield name, users.tap_best_rated(client, name, messages[:limit])


def style(client: RankClient, data: Path, limit: int | None) -> Runs:
    return style_after(StyleHistory(picks=5), client, data, user_count=10)


def style_after(history: StyleHistory, client: RankClient, data: Path, user_count: int) -> Runs:
    """Yields the mean over several users with that history. Each sees only a short sample."""
    for name, messages in read_streams(data, "style"):
        yield (
            name,
            mean_of(
                users.prefer_one_style(client, f"{name}/{history}/{n}", messages, n, history)
                for n in range(user_count)
            ),
        )


def correct(client: RankClient, data: Path, limit: int | None) -> Runs:
    for name, messages in read_streams(data, "chat"):
        for translator in messages[0]["references"]:
            chat = f"{name}/{translator}"
            yield chat, users.type_reference(client, chat, messages[:limit], translator)


def fresh(client: RankClient, data: Path, limit: int | None) -> Runs:
    for name, messages in read_streams(data, "flores"):
        leads = {
            ", ".join(engines): users.lead_without_picks(client, name, messages[:limit], engines)
            for engines in ENGINE_SETS
        }
        yield name, leads | {"Mean": sum(leads.values()) / len(leads)}


def trap(client: RankClient, data: Path, limit: int | None) -> Runs:
    for name, messages in read_streams(data, "trap"):
        yield name, users.face_errors_of_meaning(client, name, messages[:limit])


def mean_of(runs: Iterable[Figures]) -> Figures:
    """Returns the mean of each figure over the runs."""
    means = Means()
    for figures in runs:
        means.add(figures)
    return means.result()


MODES = {
    "pick": Mode(
        pick, "% of the gap closed, from a random candidate to the nearest to a reference"
    ),
    "rated": Mode(rated, "% of the gap closed, from a random candidate to the best rated"),
    "style": Mode(style, "% of messages with the user's formality first, after five picks"),
    "correct": Mode(correct, "chrF of the first row, for a user who types every reference"),
    "fresh": Mode(fresh, "chrF of the first row less the best engine's, without any pick"),
    "trap": Mode(trap, "% of messages with the right translation before one with a wrong meaning"),
}
