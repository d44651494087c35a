"""Measures how much of the wording in imported letters comes back in new ones.

    python -m benchmarks.sentences DATA

It puts letters together from the sentences of replay/chat* and replay/wmt22*. The imported ones
have a translator's wording, every other one with two sentences swapped. A new letter mixes
stored sentences with unseen ones, and each engine's text is its sentences joined.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.replay.streams import read_streams
from benchmarks.tables import print_header, print_row
from bot.records import Pair, Phrase
from bot.text import passages
from tests.helpers import load, opened, rank

STREAMS = ("chat", "wmt22")
IMPORTED_LETTERS, SENTENCES_PER_LETTER = 40, 5
NEW_LETTERS, STORED_PER_NEW_LETTER, UNSEEN_PER_NEW_LETTER = 100, 3, 1
MIN_CHARACTERS = 20


def usable_sentences(stream):
    """Returns the stream's commonest language pair, and its distinct one-sentence messages."""
    pairs = Counter(Pair(each["from"], each["to"]) for each in stream.messages)
    [(pair, _)] = pairs.most_common(1)
    by_source = {
        each["source"]: each
        for each in stream.messages
        if (each["from"], each["to"]) == pair
        and len(each["source"]) >= MIN_CHARACTERS
        and each["source"].endswith((".", "?", "!"))
        and len(passages.split(each["source"], pair.source)) == 1
    }
    return pair, list(by_source.values())


def reference(sentence):
    return next(iter(sentence["references"].values()))


def imported_letters(pair, sentences):
    for number, start in enumerate(range(0, len(sentences), SENTENCES_PER_LETTER)):
        letter = sentences[start : start + SENTENCES_PER_LETTER]
        targets = list(map(reference, letter))
        if number % 2:
            targets[:2] = reversed(targets[:2])
        yield Phrase(pair, " ".join(each["source"] for each in letter), " ".join(targets))


async def measure(service, stream, rng):
    """Prints the stream's line of the table."""
    pair, sentences = usable_sentences(stream)
    count = IMPORTED_LETTERS * SENTENCES_PER_LETTER
    stored, unseen = sentences[:count], sentences[count:]
    chat = await service.chats.get(stream.name)
    await load(service, chat, list(imported_letters(pair, stored)))
    returned = strays = 0
    started = time.perf_counter()
    for _ in range(NEW_LETTERS):
        reused = rng.sample(stored, STORED_PER_NEW_LETTER)
        letter = reused + rng.sample(unseen, UNSEEN_PER_NEW_LETTER)
        rng.shuffle(letter)
        engines = set.intersection(*(set(each["candidates"]) for each in letter))
        answers = {
            engine: " ".join(each["candidates"][engine] for each in letter)
            for engine in sorted(engines)
        }
        message = " ".join(each["source"] for each in letter)
        first = (await rank(service, chat, message, answers, pair)).rows[0].text
        returned += sum(reference(each) in first for each in reused)
        expected = " ".join([*answers.values(), *map(reference, letter)])
        strays += any(text in first and text not in expected for text in map(reference, stored))
    milliseconds = 1000 * (time.perf_counter() - started) / NEW_LETTERS
    share = returned / (NEW_LETTERS * STORED_PER_NEW_LETTER)
    print_row(stream.name, f"{share:.0%}", str(strays), f"{milliseconds:.0f}")


async def main():
    parser = argparse.ArgumentParser("benchmarks.sentences", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--meaning", default="", help="the meaning model, or off")
    arguments = parser.parse_args()
    print_header(
        "Stream",
        "Stored sentences in the first row",
        "First rows with another sentence's wording",
        "Ranking, ms",
    )
    with tempfile.TemporaryDirectory() as folder:
        async with opened(Path(folder), STARLING_MEANING_MODEL=arguments.meaning) as service:
            for stream in read_streams(arguments.data, *STREAMS):
                await measure(service, stream, random.Random(arguments.seed))


if __name__ == "__main__":
    asyncio.run(main())
