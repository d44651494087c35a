"""What ranking costs as a corpus grows, through the service and through `starling rank`.

    python benchmarks/ranking_cost.py DATA

DATA holds parallel/tatoeba.en-de.tsv.gz and replay/wmt22.en-de.jsonl.gz. Every chat has 1,000
picks, which fill a taste, and imported pairs for the rest.
"""

import argparse
import asyncio
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

from bot.accounts import chats
from bot.memory import picks
from bot.memory.store import phrases
from bot.ranking import order, ranker
from bot.records import OWNER, Pair, Phrase, Request
from bot.storage.database import open_database
from bot.translation import brought

PAIR = Pair("en", "de")
SIZES = (1_000, 100_000)
PICKS = 1_000
TIMED = 300
SHORT = 60  # letters


class Timings(defaultdict):
    def __init__(self):
        super().__init__(list)

    @contextmanager
    def of(self, label, clock=time.perf_counter):
        start = clock()
        yield
        self[label].append(1000 * (clock() - start))


def fill(db, chat, size, pairs, messages):
    endless = ((f"{s} {n}", f"{t} {n}") if n else (s, t) for n in count() for s, t in pairs)
    for source, target in islice(endless, size - PICKS):
        phrases.add(db, chat.id, Phrase(PAIR, source, target))
    for number, message in enumerate(messages):
        shown = tuple(order.arrange(order.merge(message["candidates"], []), None))
        chosen = shown[number % len(shown)].text
        phrases.add(db, chat.id, Phrase(PAIR, message["source"], chosen, "use", shown=shown))


def rank_alone(db, chat, message, timings, label):
    request = Request(message["source"], PAIR)
    with patch.object(order, "check"), timings.of(f"{label}, CPU", time.thread_time):
        ranker.rank(request, message["candidates"], ranker.gather(db, chat, OWNER, request), None)


def joined(messages, letters):
    source = " ".join(message["source"] for message in messages)[:letters]
    texts = {
        engine: " ".join(message["candidates"][engine] for message in messages)[:letters]
        for engine in messages[0]["candidates"]
    }
    return {"source": source, "candidates": texts}


async def through_the_service(folder, size, pairs, messages, timings):
    async with open_database(folder) as database:
        chat = await chats.get(database, "a")
        await database.write(fill, chat, size, pairs, messages[:PICKS])
        with timings.of("Rebuilding the taste"):
            await ranker.relearn(database, chat, PAIR)
        await picks.relearn(database, chat, PAIR)
        later = messages[PICKS:]
        for message in later:
            kind = "short" if len(message["source"]) <= SHORT else "longer"
            label = f"Gather and rank without checks, a {kind} sentence"
            await database.read(rank_alone, chat, message, timings, label)
        for letters in (4_000, 20_000) * 3:
            label = f"Gather and rank without checks, {letters:,} characters"
            await database.read(rank_alone, chat, joined(later, letters), timings, label)
        for message in later[:100]:
            source, candidates = message["source"], message["candidates"]
            offer = await brought.rank(database, chat, source, PAIR, candidates)
            with timings.of("A pick"):
                pick = await picks.use(database, chat, OWNER, offer, offer.rows[-1].text)
            with timings.of("An undo"):
                await picks.remove(database, chat, pick.id, OWNER)


def through_the_command(folder, messages, timings):
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "rank"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"STARLING_DATA_DIR": str(folder)},
    ) as process:

        def ask(line):
            print(json.dumps(line), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        ask({})  # answered with an error once the program has started
        for number, message in enumerate(messages):
            label = "`starling rank`" + ("" if number else ", the first message after a restart")
            with timings.of(label):
                assert ask(message | {"chat": "a"})["ranked"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with gzip.open(data / "parallel/tatoeba.en-de.tsv.gz", "rt", encoding="utf-8") as file:
        pairs = [line.rstrip("\n").split("\t") for line in file][1:]
    with gzip.open(data / "replay/wmt22.en-de.jsonl.gz", "rt", encoding="utf-8") as file:
        messages = [json.loads(line) for line in file]

    columns = [Timings() for _ in SIZES]
    for size, timings in zip(SIZES, columns, strict=True):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(through_the_service(Path(folder), size, pairs, messages, timings))
            through_the_command(folder, messages[-TIMED:], timings)
    print("| Median ms, five candidates |", " | ".join(f"{size:,} pairs" for size in SIZES), "|")
    print("|---" * (len(SIZES) + 1) + "|")
    for label in columns[0]:
        print(f"| {label} |", " | ".join(f"{median(c[label]):.2f}" for c in columns), "|")


if __name__ == "__main__":
    main()
