"""Drives `starling run` and a bare bot over loopback, and checks what each reply says.

python -m benchmarks.load [--large] [--soak MINUTES]
"""

import argparse
import asyncio
import re
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import uvloop

from benchmarks import traffic
from bot.accounts import chats
from bot.exchange import importing
from bot.memory import picks
from bot.records import OWNER, Pair
from bot.storage.database import open_database
from bot.translation import brought
from tests.fakes.people import Person
from tests.fakes.world import ENGINES, running

ROUNDS = 3
FIRST_CHAT = 10_000
STORED_PAIRS, STORED_CHATS = 100_000, 10_000
BARE = (sys.executable, Path(__file__).with_name("bare_bot.py"))


class Driver:
    def __init__(self, world, messages):
        self.world, self.messages = world, messages
        self.answers, self.waiting = {}, {}
        world.telegram.on_message = self.receive
        for name in ENGINES:
            world.engines[name].translate = lambda text, *_, name=name: self.answers[text][name]

    def receive(self, sent):
        if not sent.edits:
            self.waiting.pop(sent.chat).set_result(sent)

    async def exchange(self, chat):
        """Seconds to the first reply."""
        text, answers = next(self.messages)
        self.answers[text] = answers
        self.waiting[chat] = reply = asyncio.get_running_loop().create_future()
        started = time.perf_counter()
        Person(self.world.telegram, chat).write(text)
        sent = await reply
        late = sent.text.partition("⏳")[2]
        due = {answers[name] for name in ENGINES if name not in late}
        # Five rows at most are shown, and the chat's own rules may take some of them.
        shown = sum(answer in sent.text for answer in due) + sent.text.count(" rules")
        assert shown >= len(due) > 0, sent.text
        assert set(re.findall(r"\d{5,}", sent.text)) == set(re.findall(r"\d{5,}", text)), sent.text
        assert "⚠️" not in sent.text, sent.text
        return sent.time - started

    async def talk(self, chats, each, delays=(0,) * 5):
        """The median wait in milliseconds, and messages a second."""
        for name, delay in zip(ENGINES, delays, strict=True):
            self.world.engines[name].delay = delay
            self.world.engines[name].requests.clear()
        self.world.telegram.forget()

        async def one_chat(chat):
            return [await self.exchange(chat) for _ in range(each)]

        started = time.perf_counter()
        waits = await asyncio.gather(*(one_chat(FIRST_CHAT + n) for n in range(chats)))
        seconds = time.perf_counter() - started
        await asyncio.sleep(max(delays) + 0.1)  # for the late answers
        return 1000 * median(wait for chat in waits for wait in chat), chats * each / seconds


async def fill(folder, messages):
    """One chat with 100,000 pairs, among 10,000 that have made picks."""
    table = folder / "pairs.tsv"
    lines = (f"{text}\t{answers['deepl']}\n" for text, answers in islice(messages, STORED_PAIRS))
    table.write_text("en\tde\n" + "".join(lines), encoding="utf-8")
    async with open_database(folder / "data") as database:
        await importing.import_file(database, await chats.get(database, str(FIRST_CHAT)), table)
        for number in range(FIRST_CHAT, FIRST_CHAT + STORED_CHATS):
            chat = await chats.get(database, str(number), "Member")
            text, answers = next(messages)
            offer = await brought.rank(database, chat, text, Pair("en", "de"), answers)
            await picks.use(database, chat, OWNER, offer, answers["deepl"])


async def measure(folder, messages, bare):
    async with running(folder, start=False, STARLING_FAIR_USE="0") as world:
        world.telegram.number_from(time.time_ns() // 1000)  # the database remembers updates
        world.bot.command = BARE if bare else world.bot.command
        await world.bot.start()
        driver = Driver(world, messages)
        await driver.talk(20, 5)
        return [
            (await driver.talk(1, 3, (0.08, 0.12, 0.2, 0.3, 2)))[0],
            (await driver.talk(1, 300))[0],
            (await driver.talk(500, 3))[1],
            (await driver.talk(20, 25, (0.2,) * 5))[0],
        ]


async def soak(folder, messages, minutes):
    async with running(folder, STARLING_FAIR_USE="0") as world:
        driver, count, ends = Driver(world, messages), 0, time.monotonic() + 60 * minutes
        while time.monotonic() < ends:
            await driver.talk(500, 4, (0, 0.02, 0.05, 0.1, 0.2))
            count += 2000
        status = Path(f"/proc/{world.bot.process.pid}/status").read_text()
        peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
        print(f"{count} messages in {minutes} minutes; peak memory {peak:.0f} MB")


def help_seconds():
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "bot", "--help"], capture_output=True, check=True)
    return time.perf_counter() - started


async def main(options):
    messages = traffic.messages(ENGINES)
    with TemporaryDirectory() as name:
        folder = Path(name)
        if options.large:
            await fill(folder, messages)
        if options.soak:
            await soak(folder, messages, options.soak)
            return
        # In turns, since a shared machine's speed drifts.
        runs = [await measure(folder, messages, bare) for bare in (True, False) * ROUNDS]
    bare, starling = (map(median, zip(*runs[first::2], strict=True)) for first in (0, 1))
    rows = (
        "Engines take 80, 120, 200, 300 and 2,000 ms: first reply, ms",
        "Instant engines: one message, ms",
        "Instant engines, 500 chats at once: messages a second",
        "200 ms engines, 20 chats at once: median, ms",
    )
    print("| | Bare bot | Starling | Ratio |\n|---|---|---|---|")
    for row, theirs, ours in zip(rows, bare, starling, strict=True):
        print(f"| {row} | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |")
    print(f"starling --help: {median(help_seconds() for _ in range(9)):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help=fill.__doc__)
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="report peak memory instead")
    uvloop.run(main(parser.parse_args()))
