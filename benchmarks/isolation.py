"""Times a bystander's replies while other chats do the heaviest things that they may.

python -m benchmarks.isolation [SCENARIO ...]

Telegram and the five engines are fakes on loopback, and the engines answer at once.
"""

import argparse
import asyncio
import itertools
import random
import string
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import uvloop

from benchmarks import traffic
from tests.fakes.telegram_limits import Refusal
from tests.fakes.world import running

GLOSSARY_TERMS = 10_000
MESSAGE_CHARACTERS = 20_000
IMPORTED_PAIRS = 100_000
FLAGGED_CHATS = 130
HELD_GROUPS = 10
HELD_MESSAGES_PER_GROUP = 600
OBSERVED_SECONDS = 5  # of a disturbance that doesn't end by itself
PAUSE_SECONDS = 0.05  # between the bystander's messages
TIMEOUT_SECONDS = 600

_order_numbers = itertools.count(10_000)


async def time_replies(world, disturbance):
    """Returns the seconds that each of a bystander's messages waits while `disturbance` runs."""
    bystander = world.person()
    task = asyncio.create_task(disturbance)
    waits = []
    while not task.done():
        started = time.perf_counter()
        reply = await ask(bystander, f"Your order {next(_order_numbers)} has been shipped.")
        assert "wurde verschickt" in reply.text, reply.text
        waits.append(reply.time - started)
        await asyncio.sleep(PAUSE_SECONDS)
    task.result()
    return waits


async def ask(person, text=None, **fields):
    """Like `Person.ask`, but waits for as long as a large job takes."""
    sent = person.telegram.sent[person.chat["id"]]
    before = len(sent)
    person.write(text, **fields)
    await person.telegram.until(lambda: len(sent) > before, TIMEOUT_SECONDS)
    return sent[before]


async def import_table(person, rows, **fields):
    table = "en\tde\n" + "".join(f"{source}\t{target}\n" for source, target in rows)
    document = person.attach(table.encode(), file_name="table.tsv")
    report = await ask(person, document=document, **fields)
    assert "Added" in report.text, report.text


def phrases(count):
    messages = itertools.islice(traffic.messages(["deepl"]), count)
    return [(text, answers["deepl"]) for text, answers in messages]


async def erase(person):
    question = await ask(person, "/forget")
    person.press(question, question.buttons["Erase everything"])
    await person.telegram.until(lambda: question.text == "Erased.", TIMEOUT_SECONDS)


async def nothing(world):
    """Nothing"""
    return await time_replies(world, asyncio.sleep(OBSERVED_SECONDS))


async def glossary(world):
    """A 10,000-term glossary and a 20,000-character message"""
    chance = random.Random(0)
    terms = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(GLOSSARY_TERMS)]
    person = world.person()
    await import_table(person, [(term, term[::-1]) for term in terms], caption="/glossary")
    text = " ".join(f"Please send the {term} to our office today." for term in terms)

    async def translate():
        await ask(person, text[:MESSAGE_CHARACTERS])
        await person.settle()

    return await time_replies(world, translate())


async def large_import(world):
    """An import of 100,000 pairs"""
    return await time_replies(world, import_table(world.person(), phrases(IMPORTED_PAIRS)))


async def erasure(world):
    """Erasing a small chat, then one of 100,000 phrases"""
    small, large = world.person(), world.person()
    await import_table(small, phrases(10))
    await import_table(large, phrases(IMPORTED_PAIRS))

    async def erase_both():
        await erase(small)
        await erase(large)

    return await time_replies(world, erase_both())


async def hung_engine(world):
    """A hung engine, while 130 chats get only flagged rows"""
    world.engines["libretranslate"].delay = TIMEOUT_SECONDS
    for number in range(FLAGGED_CHATS):
        text = f"Please pay {100 + number} euros by Friday."
        world.set_answers(text, "Bitte zahlen Sie 99 Euro bis Freitag.")
        world.person().write(text)
    await wait_until_engines_rest(world)
    return await time_replies(world, asyncio.sleep(OBSERVED_SECONDS))


async def flood_wait(world):
    """A flood wait in 10 groups, with 6,000 messages waiting"""

    def refuse(method, fields):
        if method == "sendMessage" and fields["chat_id"] < 0:
            raise Refusal("Too Many Requests: retry after 60", 429, retry_after=60)

    world.telegram.refuse = refuse
    for _ in range(HELD_GROUPS):
        admin, _ = world.group()
        for number in range(HELD_MESSAGES_PER_GROUP):
            world.person(group=admin.chat["id"]).write(f"Your order {number} has been shipped.")
    await world.person().settle()  # the bot has fetched them all
    return await time_replies(world, asyncio.sleep(OBSERVED_SECONDS))


async def wait_until_engines_rest(world):
    """Waits out a burst of messages, so that only what they hold afterwards is measured."""
    requests = 0
    while not requests or requests < world.engine_request_count():
        requests = world.engine_request_count()
        await asyncio.sleep(0.5)


SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (nothing, glossary, large_import, erasure, hung_engine, flood_wait)
}


async def main(names):
    print("| Beside | Replies | Median, s | Worst, s |\n|---|---|---|---|")
    for name in names:
        scenario = SCENARIOS[name]
        with TemporaryDirectory() as folder:
            async with running(Path(folder), STARLING_FAIR_USE="0") as world:
                world.translate_by_replacing(
                    {"Your order": "Ihre Bestellung", "has been shipped": "wurde verschickt"}
                )
                await time_replies(world, asyncio.sleep(1))  # to warm up
                waits = await scenario(world)
        figures = f"{len(waits)} | {median(waits):.3f} | {max(waits):.3f}"
        print(f"| {scenario.__doc__} | {figures} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS), help=", ".join(SCENARIOS))
    uvloop.run(main(parser.parse_args().scenarios))
