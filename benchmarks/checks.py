"""Measures how often the checks flag a good translation, and how many injected errors they catch.

    python -m benchmarks.checks DATA [--meaning]

It also measures formality, language detection and CPU time, and prints Markdown tables. With
`--meaning` it only counts false alarms, on a sample, with the meaning model on.
"""

import argparse
import asyncio
import gzip
import tempfile
import time
from collections import defaultdict
from contextlib import aclosing
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import fmean, median

from benchmarks.injected_errors import inject
from benchmarks.replay.streams import read_streams
from bot import settings
from bot.checks.checker import Checker
from bot.checks.meaning.model import MeaningModel, MessageEmbeddings
from bot.models.progress import DownloadProgress
from bot.records import Pair, Request
from bot.text import detection
from bot.text.words import words
from tests.helpers import EN_DE, opened, rank

SAMPLE_SIZE = 500  # messages from each stream, and pairs from each parallel file
MEANING_SAMPLE_SIZE = 150
TIMED_ROWS = 5
LONG_MESSAGE_CHARACTERS = 20_000
GLOSSARY_SIZES = (0, 100, 10_000)


@dataclass
class Example:
    """A source text with its human and machine translations."""

    pair: Pair
    source: str
    references: list[str]
    candidates: list[str] = field(default_factory=list)
    by_formality: dict[str, str] = field(default_factory=dict)


def read_replay(data):
    """Returns the examples of each stream, by its name."""

    def example(line):
        by_formality = line.get("styles", {})
        references = line.get("references") or by_formality
        candidates = dict.fromkeys(line.get("candidates", {}).values())
        pair = Pair(line["from"], line["to"])
        return Example(pair, line["source"], [*references.values()], [*candidates], by_formality)

    return {name: list(map(example, lines)) for name, lines in read_streams(data, "")}


def read_parallel(data):
    """Yields a sample of each parallel file's pairs, in both directions."""
    for path in sorted((data / "parallel").glob("*.tsv.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            languages, *rows = (line.rstrip("\n").split("\t") for line in file)
        pair = Pair(*languages)
        for source, target in sample(rows):
            yield Example(pair, source, [target])
            yield Example(pair.flipped, target, [source])


def sample(items, size=SAMPLE_SIZE):
    return Random(0).sample(items, min(size, len(items)))


def check(request, texts, meanings=None):
    return Checker(request).check(texts, meanings)


def has_error(source, pair, text, other_rows, meanings=None):
    texts = [text, *(other for other in other_rows if other != text)]
    return bool(check(Request(source, pair), texts, meanings)[0].errors)


def flagged_beside_and_alone(source, pair, text, other_rows, meanings=None):
    return [has_error(source, pair, text, rows, meanings) for rows in (other_rows, [])]


def print_false_alarms(streams, parallel):
    def outcomes(examples):
        return [
            flagged_beside_and_alone(example.source, example.pair, text, example.candidates)
            for example in examples
            for text in example.references
        ]

    by_stream = {name: outcomes(examples) for name, examples in streams.items()}
    print_header("Human translations flagged", "Texts", "Beside other rows", "Alone")
    print_shares(by_stream, total="All replay streams")
    print_shares({"Parallel files, both directions": outcomes(parallel)})


async def print_false_alarms_with_meaning(streams, parallel):
    async def outcomes(model, examples):
        found = []
        for example in sample(examples, MEANING_SAMPLE_SIZE):
            source, pair = example.source, example.pair
            embeddings = MessageEmbeddings(model, Request(source, pair))
            for text in example.references:
                meanings = await embeddings.compare([text])
                found.append(
                    flagged_beside_and_alone(source, pair, text, example.candidates, meanings)
                )
        return found

    progress = DownloadProgress(show_bars=True)
    model = MeaningModel(settings.load(), progress, print, wait_for_downloads=True)
    async with aclosing(model):
        if not await model.is_available():
            raise SystemExit("The meaning model is off or could not be loaded.")
        by_stream = {name: await outcomes(model, examples) for name, examples in streams.items()}
        print_header("Human translations flagged", "Texts", "Beside other rows", "Alone")
        print_shares(by_stream, total="All replay streams")
        print_shares({"Parallel files, both directions": await outcomes(model, parallel)})


def print_errors_caught(streams):
    random = Random(0)
    translated = [examples for examples in streams.values() if examples[0].candidates]
    everything = [example for examples in translated for example in examples if example.candidates]
    by_kind = defaultdict(list)
    for examples in translated:
        foreign = [other for other in everything if other.pair.target not in examples[0].pair]
        for example in sample(examples):
            text, *other_rows = random.sample(example.candidates, len(example.candidates))
            if has_error(example.source, example.pair, text, other_rows):
                continue
            # Of a similar length, so that only its language gives it away.
            foreign_text = nearest_in_length(text, random.sample(foreign, 30))
            for error in inject(example.pair, example.source, text, foreign_text, random):
                rivals = [*other_rows, error.right_text] if error.right_text else other_rows
                by_kind[error.kind].append(
                    flagged_beside_and_alone(error.source, example.pair, error.text, rivals)
                )
    print_header("Injected errors caught", "Errors", "Beside other rows", "Alone")
    print_shares(dict(sorted(by_kind.items())), total="All")


def nearest_in_length(text, examples):
    others = [example.candidates[0] for example in examples]
    return min(others, key=lambda other: abs(len(other.encode()) - len(text.encode())))


def print_formality(streams):
    def outcome(example, wanted, unwanted):
        texts = [example.by_formality[unwanted], example.by_formality[wanted]]
        request = Request(example.source, example.pair, wanted)
        return [bool(problems.violations) for problems in check(request, texts)]

    print_header("Formality wanted", "Messages", "Wrong row flagged", "Right row flagged")
    for name, examples in streams.items():
        if examples[0].by_formality:
            for wanted, unwanted in (("formal", "informal"), ("informal", "formal")):
                outcomes = [outcome(example, wanted, unwanted) for example in examples]
                print_shares({f"{name}, {wanted}": outcomes})


def print_detection(examples):
    by_length = defaultdict(list)
    for example in examples:
        language = example.pair.source
        other_languages = [other for other in ("en", "it", "nl") if other != language][:2]
        guesses = [
            detection.detect(example.source, chat_languages)
            for chat_languages in (sorted(example.pair), other_languages)
        ]
        by_length[length_class(example.source)].append([guess == language for guess in guesses])
    print_header(
        "Words", "Texts", "Right, as one of the chat's languages", "Named, as a third language"
    )
    print_shares(dict(sorted(by_length.items())))


def length_class(text):
    count = len(words(text))
    if count <= 3:
        return "1 to 3"
    return "4 to 7" if count <= 7 else "8 or more"


def time_start():
    """Returns the times that only the first message pays. Nothing may be checked before this."""
    request = Request("I have 5 cats.", Pair("en", "ru"))
    return {
        "Loading the language model, once": cpu_ms(detection.preload),
        "The first message after that, English to Russian": cpu_ms(
            check, request, ["У меня пять кошек."]
        ),
    }


def time_checks(examples):
    """Returns the times of checking and detecting. Each example has at least five candidates."""
    first, again, detecting = [], [], []
    for example in examples:
        request = Request(example.source, example.pair)
        rows = example.candidates[:TIMED_ROWS]
        first.append(cpu_ms(check, request, rows))
        checker = Checker(request)
        checker.check(rows[:-1])
        again.append(cpu_ms(checker.check, rows))
        detecting.append(cpu_ms(detection.detect, example.source, example.pair))
    long_request, long_rows = long_message(examples, examples[-1].pair)
    return {
        "Checking five rows, median": median(first),
        "Checking again after the fifth row arrives, median": median(again),
        "Checking five rows of a 20,000-character message": cpu_ms(check, long_request, long_rows),
        "Detecting a message's language, median": median(detecting),
    }


def long_message(examples, pair):
    """Returns a request and five rows, joined from the examples of one pair."""
    parts = []
    repeated = cycle(example for example in examples if example.pair == pair)
    while sum(len(part.source) for part in parts) <= LONG_MESSAGE_CHARACTERS:
        parts.append(next(repeated))
    rows = [" ".join(part.candidates[row] for part in parts) for row in range(TIMED_ROWS)]
    return Request(" ".join(part.source for part in parts), pair), rows


async def time_glossaries(examples):
    """Returns the median time to rank one row, which includes the glossary lookup, by its size."""
    examples = [example for example in examples if example.pair == EN_DE][:SAMPLE_SIZE]
    medians = {}
    with tempfile.TemporaryDirectory() as folder:
        async with opened(Path(folder)) as service:
            for size in GLOSSARY_SIZES:
                chat = await service.chats.get(f"glossary of {size}")
                for number in range(size):
                    await service.glossary.add(
                        chat, EN_DE, f"the part x{number}", f"Teil x{number}"
                    )
                times = []
                for example in examples:
                    start = time.process_time()
                    await rank(service, chat, example.source, {"a": example.candidates[0]})
                    times.append(1000 * (time.process_time() - start))
                medians[f"Ranking one row with {size:,} glossary entries, median"] = median(times)
    return medians


def cpu_ms(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return 1000 * (time.process_time() - start)


def print_header(*columns):
    print()
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_shares(outcomes_by_name, total=None):
    """Prints a row for each list of outcomes: its length, and how often each column is true."""
    if total:
        everything = [outcome for outcomes in outcomes_by_name.values() for outcome in outcomes]
        outcomes_by_name = outcomes_by_name | {f"**{total}**": everything}
    for name, outcomes in outcomes_by_name.items():
        if outcomes:
            shares = [f"{fmean(column):.2%}" for column in zip(*outcomes, strict=True)]
            print_row(name, f"{len(outcomes):,}", *shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with replay/ and parallel/")
    parser.add_argument("--meaning", action="store_true", help="use the meaning model")
    arguments = parser.parse_args()
    data = arguments.data
    start_times = time_start()
    streams = read_replay(data)
    parallel = list(read_parallel(data))
    if arguments.meaning:
        asyncio.run(print_false_alarms_with_meaning(streams, parallel))
        return

    print_false_alarms(streams, parallel)
    print_errors_caught(streams)
    print_formality(streams)
    print_detection(parallel)

    sampled = [example for examples in streams.values() for example in sample(examples)]
    timed = [example for example in sampled if len(example.candidates) >= TIMED_ROWS]
    times = time_checks(timed) | asyncio.run(time_glossaries(timed)) | start_times
    print_header("Step", "CPU time")
    for step, milliseconds in times.items():
        print_row(step, f"{milliseconds:.2f} ms")


if __name__ == "__main__":
    main()
