"""What the rules and the lexicon achieve, and what they cost.

    python benchmarks/learning.py DATA [correct] [coverage] [selection] [lexicon] [cost]

DATA holds replay/chat20.en-de.jsonl.gz, parallel/*.tsv.gz and dictionary/*.tsv.gz.
"""

import argparse
import asyncio
import gzip
import json
import random
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import fmean, median

from fastchrf import pairwise_chrf
from grammar import Grammar

from bot.accounts import chats
from bot.exchange import importing
from bot.lexicon import lookup
from bot.memory import picks
from bot.records import MEMORY, OWNER, RULES, Pair, Phrase, Request
from bot.rules import induction, learner, templates
from bot.rules.training import Method, induced
from bot.storage.database import open_database
from bot.translation import brought, knowledge
from bot.translation import store as offers

PAIR = Pair("en", "de")
METHODS = [Method(*steps) for steps in product((True, False), repeat=2)]
DEFAULT = learner.METHOD
SEEDS = range(20, 30)  # the method was developed on lower ones


def chrf(text, reference):
    return pairwise_chrf([[text]], [[reference]])[0][0][0]


def turns(data):
    with gzip.open(data / "replay/chat20.en-de.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = map(json.loads, file)
        return [(row["source"], row["candidates"], row["references"]["A"]) for row in rows]


def pairs(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t")[:2] for line in file][1:]


def named(method):
    if not method:
        return "no rules"
    return " and ".join(step for step, on in method._asdict().items() if on) or "neither"


async def correct(database, data):
    print("chrF of the first row, for a user who types the reference each time")
    for method in [None, *METHODS]:
        learner.METHOD = method or DEFAULT
        chat, scores = await chats.get(database, f"correct {method}"), []
        own = (MEMORY, RULES) if method else (MEMORY,)
        for source, texts, reference in turns(data):
            request = Request(source, PAIR)
            rows = (await database.read(knowledge.gather, chat, OWNER, request, own)).rank(texts)
            offer = await database.write(offers.add, chat.id, OWNER, None, request, rows)
            await picks.use(database, chat, OWNER, offer, reference)
            scores.append(chrf(rows[0].text, reference))
        print(f"  {named(method):28}{fmean(scores):6.2f}", flush=True)


async def coverage(database, data):
    print("After importing the dialogues: turns that are new and get a rules row, of all turns")
    path, stream = data / "parallel/dialogues.en-de.tsv.gz", turns(data)
    known = {source for source, _ in pairs(path)}
    for method in METHODS:
        learner.METHOD = method
        chat = await chats.get(database, f"coverage {method}")
        await importing.import_file(database, chat, path)
        ours, engines = [], []
        for source, texts, reference in stream:
            if source not in known:
                rows = (await brought.rank(database, chat, source, PAIR, texts)).rows
                if text := next((row.text for row in rows if RULES in row.engines), None):
                    ours.append(chrf(text, reference))
                    engines.append(chrf(texts["t5"], reference))
        print(
            f"  {named(method):28}{len(ours) / len(stream):6.1%} at chrF {fmean(ours):.1f}"
            f" (the engine, on those turns: {fmean(engines):.1f})",
            flush=True,
        )


async def selection(*_):
    print(f"Rules induced from 461 textbook examples, mean of {len(SEEDS)} samples")
    for language in ("de", "es"):
        grammar = Grammar(language)
        for genetic in (True, False):
            counts = [judged(grammar, seed, genetic) for seed in SEEDS]
            right, wrong, right_kept, wrong_kept = map(fmean, zip(*counts, strict=True))
            caught = wrong - wrong_kept
            print(
                f"  en-{language} genetic {'on ' if genetic else 'off'}"
                f"  without selection {right:4.0f} right {wrong:4.0f} wrong"
                f"  with {right_kept:4.0f} right {wrong_kept:4.0f} wrong"
                f"  precision {caught / (caught + right - right_kept):.1%}"
                f"  recall {caught / wrong:.1%}",
                flush=True,
            )


def judged(grammar, seed, genetic):
    pair = Pair("en", grammar.language)
    phrases = [Phrase(pair, *texts) for texts in grammar.examples(461, seed)]
    real = induction.examples(rule for phrase in phrases for rule in templates.of_phrase(phrase))
    counts = []
    for selecting in (False, True):
        found = induced(induction.neighbours(real), real, Method(genetic, selecting))
        right = sum(map(grammar.is_right, found))
        counts += [right, len(found) - right]
    return counts


async def words(database, data):
    print("The lexicon against FreeDict; seconds to import and build")
    for pair, corpora, dictionary in [
        (Pair("de", "fr"), ("de", "fr"), "de-fr"),
        (Pair("fr", "de"), ("de", "fr"), "de-fr"),
        (Pair("en", "ja"), ("ja",), "en-ja"),
        (Pair("ja", "en"), ("ja",), "en-ja"),
    ]:
        chat, started = await chats.get(database, f"lexicon {pair}"), time.perf_counter()
        for language in corpora:
            path = data / f"parallel/tatoeba.en-{language}.tsv.gz"
            await importing.import_file(database, chat, path)
        await lookup.translations(database, chat, pair, [])
        built = time.perf_counter() - started
        gold = data / f"dictionary/freedict.{dictionary}.tsv.gz"
        size, scores = await lookup.score(database, chat, pair, gold, (1, 5, 20))
        shown = ("accuracy@1", "accuracy@5", "MRR", "recall@5", "RRC@5", "RRC@20")
        figures = "  ".join(f"{name} {scores[name]:.3f}" for name in shown)
        print(f"  {'-'.join(pair)} {size:5} words  {figures}  built in {built:.1f} s", flush=True)


async def cost(database, data):
    print("Milliseconds, median and 99th percentile")
    names = ("dialogues.en-de", "tatoeba.en-de")
    real = [pair for name in names for pair in pairs(data / f"parallel/{name}.tsv.gz")]
    stream = turns(data)[:1000]
    for size in (0, 1_000, 100_000):
        chat, chance = await chats.get(database, f"cost {size}"), random.Random(0)
        # Beyond the real pairs, two are joined into one.
        joined = (map(" ".join, zip(*chance.sample(real, 2), strict=True)) for _ in range(size))
        corpus = [*joined][len(real) :] + real[::-1][-size:] if size else []
        path = database.path.with_name("corpus.tsv")
        path.write_text("".join(f"{a}\t{b}\n" for a, b in [PAIR, *corpus]), encoding="utf-8")
        spent = {}
        with Timed(spent, learner, "relearn", "gather", "propose", "learn", "unlearn"):
            if size:
                await importing.import_file(database, chat, path)
            for n, (source, texts, reference) in enumerate(stream):
                offer = await brought.rank(database, chat, source, PAIR, texts)
                pick = await picks.use(database, chat, OWNER, offer, reference)
                if n % 10 == 0:
                    await picks.remove(database, chat, pick.id, OWNER)
        await lookup.translations(database, chat, PAIR, [])
        with Timed(spent, lookup, "glance"):
            for source, *_ in stream:
                await lookup.glance(database, chat, PAIR, source.split()[-1])
        figures = (
            f"{name} {median(times):.2f}/{sorted(times)[len(times) * 99 // 100]:.2f}"
            for name, times in spent.items()
        )
        print(f"  {size:7} pairs", *figures, sep="  ", flush=True)


class Timed:
    """Notes how long each call to some of a module's functions takes."""

    def __init__(self, spent, module, *names):
        self.spent, self.module = spent, module
        self.originals = {name: getattr(module, name) for name in names}

    def __enter__(self):
        for name, function in self.originals.items():
            setattr(self.module, name, self.wrapped(name, function))

    def __exit__(self, *_):
        vars(self.module).update(self.originals)

    def wrapped(self, name, function):
        def note(started, result):
            self.spent.setdefault(name, []).append(1000 * (time.perf_counter() - started))
            return result

        async def awaited(*arguments):
            return note(time.perf_counter(), await function(*arguments))

        if asyncio.iscoroutinefunction(function):
            return awaited
        return lambda *arguments: note(time.perf_counter(), function(*arguments))


PARTS = {
    "correct": correct,
    "coverage": coverage,
    "selection": selection,
    "lexicon": words,
    "cost": cost,
}


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    arguments = parser.parse_args()
    for name in arguments.parts or PARTS:
        learner.METHOD = DEFAULT
        with tempfile.TemporaryDirectory() as folder:
            async with open_database(Path(folder)) as database:
                await PARTS[name](database, arguments.data)


if __name__ == "__main__":
    asyncio.run(main())
