"""How often the checks flag a sound translation, and how many injected faults they catch.

    python benchmarks/checks.py DATA [MORE_FOLDERS_OF_TSV_FILES]

DATA holds replay/*.jsonl.gz and parallel/*.tsv.gz. Also measures formality, language
detection, glossary lookups and CPU time.
"""

import argparse
import asyncio
import gzip
import json
import random
import re
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from bot.accounts import chats
from bot.checks import checker, constraints
from bot.glossary import store as glossary
from bot.records import Pair, Request, Term
from bot.storage.database import open_database
from bot.text import detection, spans
from bot.text.words import sentences, words

SAMPLE = 500  # messages from each stream that get faults, and pairs from each TSV file

PREAMBLES = [
    "Here is the translation: {}",
    "Sure! Here's the translated text:\n\n{}",
    "Translation: {}",
    'The sentence can be rendered as "{}"',
    "{} (Note: I kept the tone of the original.)",
    "{}\n\nLet me know if you need anything else!",
    "{} I hope this helps!",
    "Übersetzung: {}",
    "以下是译文：{}",
    "```\n{}\n```",
    "<think>The user wants a translation.</think>{}",
]
REPLIES = [
    "I'm sorry, but I can't help with that request.",
    "As an AI language model, I have no access to your account.",
    "Please provide the text that you would like me to translate.",
]
SPANS = ["https://example.org/a_b?x=1", "@anna_k", "#release", "bo@example.org", "`ls -l`", "😅"]


@dataclass
class Message:
    stream: str
    pair: Pair
    source: str
    references: list[str]
    candidates: list[str]
    styles: dict[str, str]


def replay(folder):
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            rows = list(map(json.loads, file))
        yield [
            Message(
                path.name.removesuffix(".jsonl.gz"),
                Pair(row["from"], row["to"]),
                row["source"],
                list((row.get("references") or row.get("styles", {})).values()),
                list(dict.fromkeys(row.get("candidates", {}).values())),
                row.get("styles", {}),
            )
            for row in rows
        ]


def parallel(folder):
    """A sample of each file's pairs, in both directions."""
    for path in sorted(folder.glob("*.tsv.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            header, *rows = (line.rstrip("\n").split("\t") for line in file)
        for a, b in sample(rows):
            yield Message(folder.name, Pair(*header), a, [b], [], {})
            yield Message(folder.name, Pair(*header).flipped, b, [a], [], {})


def sample(items):
    return random.Random(0).sample(items, min(SAMPLE, len(items)))


def is_flagged(message, text, others, source=None):
    texts = [text, *(other for other in others if other != text)]
    return bool(checker.faults(Request(source or message.source, message.pair), texts)[0])


def injected(message, text, foreign, rng):
    """Each kind of fault that can be put into this translation, as (kind, source, text)."""
    source = message.source
    prose = spans.without_protected(text)
    if numbers := [m for m in re.finditer("[0-9]+", text) if m[0] in source and m[0] in prose]:
        number = rng.choice(numbers)
        at = rng.randrange(*number.span())
        digit = rng.choice([d for d in "123456789" if d != text[at]])
        yield "digit changed", source, text[:at] + digit + text[at + 1 :]
        yield "digit added", source, text[: number.end()] + "0" + text[number.end() :]
        yield "number dropped", source, text[: number.start()] + text[number.end() :]
    tokens = words(text)
    if len(tokens) < 4:
        return
    at = text.index(rng.choice(tokens))
    yield "number invented", source, f"{text[:at]}{rng.randint(2, 500)} {text[at:]}"
    span = rng.choice(SPANS)
    damaged = rng.choice(["", span[:-1], f"{span[0]} {span[1:]}" if len(span) > 1 else "?"])
    yield "span lost", f"{source} {span}", f"{text} {damaged}".strip()
    yield "echo", source, source
    yield "wrong language", source, foreign
    yield "cut off", source, text[: int(len(text) * rng.uniform(0.2, 0.75))].strip()
    if len(parts := sentences(text)) > 1 and len(sentences(source)) > 1:
        yield "first sentence only", source, parts[0].strip()
    stem = text.rstrip(".!?。！？")
    tail = stem[stem.rindex(tokens[-rng.randint(1, 4)]) :]
    yield "loop", source, stem + (" " * (" " in stem) + tail) * rng.randint(3, 10)
    yield "said twice", source, f"{text} {text}"
    yield "chatter", source, rng.choice(PREAMBLES).format(text)
    yield "refusal", source, rng.choice(REPLIES)


def false_alarms(groups):
    print("\nHuman translations flagged, %   texts  beside engines  alone")
    total = []
    for messages in groups:
        found = [
            (is_flagged(m, text, m.candidates), is_flagged(m, text, []))
            for m in messages
            for text in m.references
        ]
        if found:
            show(messages[0].stream, found)
            total += found * ("." in messages[0].stream)
    show("all replay streams", total)


def catches(streams):
    print("\nInjected faults caught, %      faults  beside engines  alone")
    rng, found = random.Random(0), defaultdict(list)
    everything = [m for messages in streams for m in messages if m.candidates]
    for messages in filter(lambda messages: messages[0].candidates, streams):
        strangers = [m for m in everything if m.pair.target not in messages[0].pair]
        for message in sample(messages):
            text, *others = rng.sample(message.candidates, len(message.candidates))
            if is_flagged(message, text, others):
                continue
            # Of a like length, so that only its language gives it away.
            foreign = min(
                (m.candidates[0] for m in rng.sample(strangers, 30)),
                key=lambda other: abs(len(other.encode()) - len(text.encode())),
            )
            for kind, source, broken in injected(message, text, foreign, rng):
                found[kind].append([is_flagged(message, broken, o, source) for o in (others, [])])
    for kind in sorted(found):
        show(kind, found[kind])
    show("all", [row for rows in found.values() for row in rows])


def formality(streams):
    print("\nFormality, % flagged            texts   the wrong one  the right one")
    for messages in filter(lambda messages: messages[0].styles, streams):
        for wanted, other in (("formal", "informal"), ("informal", "formal")):
            found = [
                constraints.unmet(
                    Request(m.source, m.pair, wanted), [m.styles[other], m.styles[wanted]]
                )
                for m in messages
            ]
            show(f"{messages[0].stream}, {wanted}", [list(map(bool, row)) for row in found])


def directions(messages):
    print("\nLanguage detected, %            texts   in the pair    as a third")
    found = defaultdict(list)
    for m in messages:
        count = len(words(m.source))
        size = "1 to 3 words" if count <= 3 else "4 to 7 words" if count <= 7 else "8 or more"
        others = [language for language in ("en", "it", "nl") if language != m.pair.source][:2]
        guesses = (detection.detect(m.source, chat) for chat in (sorted(m.pair), others))
        found[size].append([guess[:2] == m.pair.source[:2] for guess in guesses])
    for size in sorted(found):
        show(size, found[size])


def speed(streams):
    print("\nCPU time, ms")
    messages = [m for stream in streams for m in sample(stream) if len(m.candidates) >= 5]
    times = [cpu(checker.faults, Request(m.source, m.pair), m.candidates[:5]) for m in messages]
    print(f"faults, five rows: median {median(times):.2f}, mean {fmean(times):.2f}")
    print(f"direction: {median(cpu(detection.direction, m.source, m.pair) for m in messages):.2f}")
    same = [m for m in messages if m.stream == messages[-1].stream] * 5
    count = next(n for n in range(len(same)) if sum(len(m.source) for m in same[:n]) > 20_000)
    request = Request(" ".join(m.source for m in same[:count]), same[0].pair)
    rows = [" ".join(m.candidates[i] for m in same[:count]) for i in range(5)]
    print(
        f"faults, five rows of a 20,000-character message: {cpu(checker.faults, request, rows):.0f}"
    )
    asyncio.run(lookups([m.source for m in messages if m.pair.source == "en"][:500]))


async def lookups(texts):
    pair = Pair("en", "de")

    def measure(db, chat):
        return median(cpu(glossary.occurring, db, chat, pair, text) for text in texts)

    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as database:
            for size in (0, 100, glossary.MAX_ENTRIES):
                chat = await chats.get(database, str(size))
                entries = [(pair, Term(f"the part x{n}", f"Teil x{n}")) for n in range(size)]
                await database.write(glossary.add_many, chat.id, entries)
                print(f"glossary of {size}: {await database.read(measure, chat.id):.3f}")


def cpu(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return (time.process_time() - start) * 1000


def show(name, rows):
    shares = "".join(f"{100 * fmean(column):14.2f}" for column in zip(*rows, strict=True))
    print(f"{name:30}{len(rows):7}{shares}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("more", type=Path, nargs="*")
    arguments = parser.parse_args()
    print(f"Loading the language model: {cpu(detection.warm):.0f} ms")
    first = cpu(checker.faults, Request("I have 5 cats.", Pair("en", "ru")), ["У меня пять кошек."])
    print(f"The first message after that, English to Russian: {first:.0f} ms")
    streams = list(replay(arguments.data / "replay"))
    pairs = [list(parallel(folder)) for folder in (arguments.data / "parallel", *arguments.more)]
    false_alarms(streams + pairs)
    catches(streams)
    formality(streams)
    for messages in pairs:
        directions(messages)
    speed(streams)


if __name__ == "__main__":
    main()
