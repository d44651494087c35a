"""Measures the lexicon's accuracy against dictionaries, and the time that it takes.

    python -m benchmarks.lexicon DATA

It reads parallel/, dictionary/ and replay/chat20.en-de. benchmarks/README.md gives their formats.
"""

import argparse
import asyncio
import time
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.rules import empty_chat, read_turns, write_corpus
from benchmarks.tables import print_header, print_row
from bot.records import Pair
from bot.text import languages
from tests.helpers import EN_DE


class Case(NamedTuple):
    """Tatoeba files to learn from, and the FreeDict dictionary that tests a pair both ways."""

    pair: Pair
    corpora: tuple[str, ...]
    dictionary: str


CASES = [
    Case(Pair("de", "fr"), corpora=("en-de", "en-fr"), dictionary="de-fr"),
    Case(Pair("en", "ja"), corpora=("en-ja",), dictionary="en-ja"),
]
CUTOFFS = (1, 5, 20)
MEASURES = ("accuracy@1", "accuracy@5", "MRR", "recall@5", "RRC@5", "RRC@20")

CORPUS_SIZES = (1_000, 100_000)
TIMED_LOOKUPS = 1_000


async def accuracy(data):
    """Prints the scores in each direction, and then the time that it took to learn them."""
    print_header("Direction", "Words", *MEASURES)
    timings = []
    for case in CASES:
        async with empty_chat() as (service, chat):
            start = time.perf_counter()
            phrases = await learn(service, chat, data, case)
            seconds = time.perf_counter() - start
            timings.append((", ".join(case.corpora), f"{phrases:,}", f"{seconds:.1f}"))
            dictionary = data / f"dictionary/freedict.{case.dictionary}.tsv.gz"
            for pair in (case.pair, case.pair.flipped):
                words, scores = await service.lexicon.evaluate(chat, pair, dictionary, CUTOFFS)
                direction = " → ".join(map(languages.name, pair))
                print_row(direction, f"{words:,}", *(f"{scores[name]:.3f}" for name in MEASURES))
    print()
    print_header("Tatoeba files", "Phrases", "Import, with rules and lexicon, s")
    for cells in timings:
        print_row(*cells)


async def learn(service, chat, data, case):
    """Imports the case's files, builds all of the lexicon, and returns the number of phrases."""
    phrases = 0
    for name in case.corpora:
        report = await service.importer.import_file(chat, data / f"parallel/tatoeba.{name}.tsv.gz")
        phrases += report.added
    await service.lexicon.translations(chat, case.pair, words=[])
    return phrases


async def lookup_time(data):
    """Prints the time that the lexicon adds to a one-word message."""
    words = [turn.source.split()[-1] for turn in read_turns(data)[:TIMED_LOOKUPS]]
    print_header("Phrases", "A one-word lookup, median ms", "99%")
    for size in CORPUS_SIZES:
        async with empty_chat() as (service, chat):
            path = service.settings.data_dir / "corpus.tsv"
            write_corpus(data, size, path)
            await service.importer.import_file(chat, path)
            await service.lexicon.translations(chat, EN_DE, words=[])  # builds every part
            milliseconds = []
            for word in words:
                start = time.perf_counter()
                await service.lexicon.quick_translations(chat, EN_DE, word)
                milliseconds.append(1000 * (time.perf_counter() - start))
        percentile_99 = quantiles(milliseconds, n=100)[-1]
        print_row(f"{size:,}", f"{median(milliseconds):.1f}", f"{percentile_99:.1f}")


def main():
    parser = argparse.ArgumentParser("benchmarks.lexicon", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    data = parser.parse_args().data
    asyncio.run(accuracy(data))
    print()
    asyncio.run(lookup_time(data))


if __name__ == "__main__":
    main()
