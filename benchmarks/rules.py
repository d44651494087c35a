"""Measures what the rules add, how well selection works, and what the rules cost.

    python -m benchmarks.rules DATA [ablation] [selection] [cost]

It reads replay/chat20.en-de and parallel/*.en-de. benchmarks/README.md gives their formats.
"""

import argparse
import asyncio
import gzip
import random
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from unittest.mock import patch

from fastchrf import pairwise_chrf

from benchmarks.grammar import Grammar
from benchmarks.replay.streams import read_streams
from benchmarks.tables import print_header, print_row
from bot.records import MEMORY, OWNER, RULES, Kind, Pair, Phrase
from bot.reuse import composition, lookup
from bot.rules import examples, learner, templates, training
from bot.rules.training import Method
from tests.helpers import EN_DE, opened, rank

METHODS = [
    Method(genetic_operators=True, selection=True),
    Method(genetic_operators=True, selection=False),
    Method(genetic_operators=False, selection=True),
    Method(genetic_operators=False, selection=False),
]

GRAMMAR_LANGUAGES = {"de": "English–German", "es": "English–Spanish"}
GRAMMAR_SENTENCES = 461
GRAMMAR_SEEDS = range(20, 30)  # the method was developed on lower ones

CORPUS_SIZES = (1_000, 100_000)
TIMED_TURNS = 1_000
TURNS_PER_UNDO = 10


class Turn(NamedTuple):
    """A message of a dialogue, the engine's hypotheses by label, and a translator's version."""

    source: str
    hypotheses: dict[str, str]
    reference: str


async def ablation(data):
    """Prints the rules' quality and coverage with each optional step on and off."""
    turns = read_turns(data)
    print_header(
        "Crossover and mutation",
        "Selection",
        "First row, chrF",
        "New turns with a `rules` row",
        "Their chrF",
        "The engine's chrF on them",
    )
    for method in METHODS:
        with patch.object(learner, "METHOD", method):
            first_row = await first_row_chrf(turns, own_rows=(MEMORY, RULES))
            proposals = await proposals_after_import(data, turns)
        by_rules = fmean(chrf(text, turn.reference) for turn, text in proposals)
        by_engine = fmean(chrf(turn.hypotheses["t5"], turn.reference) for turn, _ in proposals)
        print_row(
            on_or_off(method.genetic_operators),
            on_or_off(method.selection),
            f"{first_row:.1f}",
            f"{len(proposals) / len(turns):.1%}",
            f"{by_rules:.1f}",
            f"{by_engine:.1f}",
        )
    without_rules = await first_row_chrf(turns, own_rows=(MEMORY,))
    print_row("no rules", "", f"{without_rules:.1f}", "", "", "")


async def first_row_chrf(turns, own_rows):
    """Returns the mean chrF for a user who starts with nothing and always types the reference."""
    scores = []
    async with empty_chat() as (service, chat):
        for turn in turns:
            offer = await rank(service, chat, turn.source, turn.hypotheses, own_rows=own_rows)
            scores.append(chrf(offer.rows[0].text, turn.reference))
            await service.picks.add(chat, OWNER, offer, turn.reference)
    return fmean(scores)


async def proposals_after_import(data, turns):
    """Imports other dialogues, and returns each new turn that gets a rules row, with that text."""
    path = data / "parallel/dialogues.en-de.tsv.gz"
    imported = {source for source, _ in read_parallel(path)}
    proposals = []
    async with empty_chat() as (service, chat):
        await service.importer.import_file(chat, path)
        for turn in turns:
            if turn.source not in imported:
                offer = await rank(service, chat, turn.source, turn.hypotheses)
                texts = [row.text for row in offer.rows if Kind.RULES in row.kinds]
                if texts:
                    proposals.append((turn, texts[0]))
    return proposals


async def selection(data):
    """Prints how well selection tells right rules from wrong ones, in a generated grammar."""
    print_header(
        "Languages",
        "Crossover and mutation",
        "Right / wrong rules without selection",
        "With",
        "Precision of removal",
        "Recall",
    )
    for language, name in GRAMMAR_LANGUAGES.items():
        grammar = Grammar(language)
        for genetic_operators in (True, False):
            right, wrong = count_rules(grammar, Method(genetic_operators, selection=False))
            right_kept, wrong_kept = count_rules(grammar, Method(genetic_operators, selection=True))
            right_removed, wrong_removed = right - right_kept, wrong - wrong_kept
            print_row(
                name,
                on_or_off(genetic_operators),
                f"{right:.0f} / {wrong:.0f}",
                f"{right_kept:.0f} / {wrong_kept:.0f}",
                f"{wrong_removed / (wrong_removed + right_removed):.1%}",
                f"{wrong_removed / wrong:.1%}",
            )


def count_rules(grammar, method):
    """Returns the mean numbers of right and of wrong rules induced from samples of a grammar."""
    pair = Pair("en", grammar.language)
    verdicts = []
    for seed in GRAMMAR_SEEDS:
        sample = []
        for source, target in grammar.sample(GRAMMAR_SENTENCES, seed):
            sample += templates.from_phrase(Phrase(pair, source, target))
        real = examples.from_templates(sample)
        rules = training.from_examples(examples.find_similar(real), real, method)
        verdicts += map(grammar.is_right, rules)
    return verdicts.count(True) / len(GRAMMAR_SEEDS), verdicts.count(False) / len(GRAMMAR_SEEDS)


async def cost(data):
    """Prints the rules' share of the time for a message, a pick, an undo and an import."""
    turns = read_turns(data)[:TIMED_TURNS]
    print_header(
        "Phrases",
        "Rules for a message, median ms",
        "Learning a pick",
        "Undoing it",
        "Learning from the import, s",
    )
    for size in CORPUS_SIZES:
        async with empty_chat() as (service, chat):
            path = service.settings.data_dir / "corpus.tsv"
            write_corpus(data, size, path)
            with timed_rules() as seconds:
                await service.importer.import_file(chat, path)
                for number, turn in enumerate(turns):
                    offer = await rank(service, chat, turn.source, turn.hypotheses)
                    pick = await service.picks.add(chat, OWNER, offer, turn.reference)
                    if number % TURNS_PER_UNDO == 0:
                        await service.picks.remove(chat, pick.id, OWNER)
        milliseconds = {name: 1000 * median(times) for name, times in seconds.items()}
        print_row(
            f"{size:,}",
            f"{milliseconds['read'] + milliseconds['compose']:.1f}",
            f"{milliseconds['learn']:.1f}",
            f"{milliseconds['unlearn']:.1f}",
            f"{sum(seconds['relearn']):.1f}",
        )


def write_corpus(data, size, path):
    """Writes a file of `size` phrases. Where the real ones run out, two are joined into one."""
    real = read_parallel(data / "parallel/dialogues.en-de.tsv.gz")
    real += read_parallel(data / "parallel/tatoeba.en-de.tsv.gz")
    sampler = random.Random(0)
    corpus = real[:size]
    while len(corpus) < size:
        (source, target), (next_source, next_target) = sampler.sample(real, 2)
        corpus.append((f"{source} {next_source}", f"{target} {next_target}"))
    corpus.reverse()  # rules are learned from a file's end, so the dialogues go there
    lines = [f"{source}\t{target}\n" for source, target in [EN_DE, *corpus]]
    path.write_text("".join(lines), encoding="utf-8")


@contextmanager
def timed_rules():
    """Yields the seconds that each call into the rules takes, by the function's name."""
    seconds = defaultdict(list)

    def timed(function):
        def call(*arguments):
            start = time.perf_counter()
            result = function(*arguments)
            seconds[function.__name__].append(time.perf_counter() - start)
            return result

        async def call_and_await(*arguments):
            start = time.perf_counter()
            result = await function(*arguments)
            seconds[function.__name__].append(time.perf_counter() - start)
            return result

        return call_and_await if asyncio.iscoroutinefunction(function) else call

    with ExitStack() as patches:
        for owner, name in (
            (lookup, "read"),
            (composition, "compose"),
            (learner, "learn"),
            (learner, "unlearn"),
            (learner, "relearn"),
        ):
            patches.enter_context(patch.object(owner, name, timed(getattr(owner, name))))
        yield seconds


@asynccontextmanager
async def empty_chat():
    """Yields a service with a new database and no engines, and a chat in it."""
    with tempfile.TemporaryDirectory() as folder:
        async with opened(Path(folder)) as service:
            yield service, await service.chats.get("benchmark")


def read_turns(data):
    stream = next(read_streams(data, "chat20.en-de"))
    return [
        Turn(message["source"], message["candidates"], message["references"]["A"])
        for message in stream.messages
    ]


def read_parallel(path):
    """Returns the source and the target of each row below the heading."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        _, *lines = file
    return [line.rstrip("\n").split("\t")[:2] for line in lines]


def chrf(text, reference):
    [[[score]]] = pairwise_chrf([[text]], [[reference]])
    return score


def on_or_off(is_on):
    return "on" if is_on else "off"


PARTS = {"ablation": ablation, "selection": selection, "cost": cost}


def main():
    parser = argparse.ArgumentParser("benchmarks.rules", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: all"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for name in arguments.parts or PARTS:
        asyncio.run(PARTS[name](arguments.data))
        print()


if __name__ == "__main__":
    main()
