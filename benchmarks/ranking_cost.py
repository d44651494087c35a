"""Measures what ranking and picking cost in a small and in a large corpus.

    python -m benchmarks.ranking_cost DATA

Each chat has 1,000 picks, which fill a taste, and imported phrases for the rest.
"""

import argparse
import asyncio
import gzip
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.replay.client import start_rank
from benchmarks.replay.streams import read_streams
from benchmarks.replay.tables import print_table
from bot.records import OWNER, Phrase, Row
from tests import helpers

CHAT = "benchmark"
CORPUS_SIZES = (1_000, 100_000)
STORED_PICKS = 1_000
TIMED_MESSAGES = 200
LONG_MESSAGE_LENGTHS = (4_000, 20_000)  # characters
LONG_MESSAGE_REPEATS = 3


class Timings:
    """Collects how long each step took."""

    def __init__(self) -> None:
        self.milliseconds = defaultdict(list)

    @contextmanager
    def measure(self, step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.milliseconds[step].append(1000 * (time.perf_counter() - start))


def imported_phrases(data: Path, count: int) -> Iterator[Phrase]:
    """Yields Tatoeba's sentences over and over. From the second round on, they are numbered."""
    with gzip.open(data / "parallel/tatoeba.en-de.tsv.gz", "rt", encoding="utf-8") as file:
        _header, *lines = file
    for position, line in enumerate(islice(cycle(lines), count)):
        source, target = line.rstrip("\n").split("\t")
        round_number = position // len(lines)
        suffix = f" {round_number}" if round_number else ""
        yield Phrase(helpers.EN_DE, source + suffix, target + suffix)


def picks(messages: list[dict]) -> Iterator[Phrase]:
    """Yields a pick for each message, taking the rows in turn."""
    for number, message in enumerate(messages):
        labels_by_text = defaultdict(list)
        for label, text in message["candidates"].items():
            labels_by_text[text].append(label)
        shown = tuple(Row.from_labels(text, labels) for text, labels in labels_by_text.items())
        chosen = shown[number % len(shown)]
        yield Phrase(helpers.EN_DE, message["source"], chosen.text, "use", shown=shown)


def long_message(messages: list[dict], length: int) -> tuple[str, dict[str, str]]:
    """Returns the source and the candidates of many messages, joined and cut to that length."""
    source = " ".join(message["source"] for message in messages)
    candidates = {
        label: " ".join(message["candidates"][label] for message in messages)[:length]
        for label in messages[0]["candidates"]
    }
    return source[:length], candidates


async def time_service(
    folder: Path, corpus: list[Phrase], messages: list[dict], timings: Timings
) -> None:
    async with helpers.opened(folder) as service:
        chat = await service.chats.get(CHAT)
        await helpers.load(service, chat, corpus)
        for message in messages[:TIMED_MESSAGES]:
            with timings.measure("Ranking a sentence"):
                offer = await helpers.rank(service, chat, message["source"], message["candidates"])
            with timings.measure("A pick"):
                pick = await service.picks.add(chat, OWNER, offer, offer.rows[-1].text)
            with timings.measure("An undo"):
                await service.picks.remove(chat, pick.id, OWNER)
        for length in LONG_MESSAGE_LENGTHS:
            for start in range(LONG_MESSAGE_REPEATS):
                source, candidates = long_message(messages[start:], length)
                with timings.measure(f"Ranking {length:,} characters"):
                    await helpers.rank(service, chat, source, candidates)


def time_command(folder: Path, messages: list[dict], timings: Timings) -> None:
    first, *others = messages[-TIMED_MESSAGES:]
    with start_rank(data_dir=folder / "data") as client:
        client.wait_until_ready()
        with timings.measure("`starling rank`, the first sentence after a restart"):
            client.rank(CHAT, first, first["candidates"])
        for message in others:
            with timings.measure("`starling rank`, a sentence"):
                client.rank(CHAT, message, message["candidates"])


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks.ranking_cost", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    data = parser.parse_args().data
    [stream] = read_streams(data, "wmt22.en-de")
    picked, unseen = stream.messages[:STORED_PICKS], stream.messages[STORED_PICKS:]

    medians = defaultdict(dict)
    for size in CORPUS_SIZES:
        corpus = [*imported_phrases(data, size - STORED_PICKS), *picks(picked)]
        timings = Timings()
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(time_service(Path(folder), corpus, unseen, timings))
            time_command(Path(folder), unseen, timings)
        for step, milliseconds in timings.milliseconds.items():
            medians[step][f"{size:,} phrases"] = median(milliseconds)
    print_table("Median ms, five candidates", medians.items())


if __name__ == "__main__":
    main()
