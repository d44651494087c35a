"""Compares the speed of `starling run` with a bare bot's, and checks what each reply says.

python -m benchmarks.load [--large] [--soak MINUTES]

Telegram and the five engines are fakes on loopback. It needs Linux, whose /proc gives the bot's
CPU time and memory.
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import uvloop

from benchmarks import traffic
from bot.records import OWNER
from tests import helpers
from tests.fakes.people import Person
from tests.fakes.world import ENGINES, running

ROUNDS = 3
FIRST_CHAT = 10_000
STORED_PAIRS = 100_000
STORED_CHATS = 10_000
BARE_BOT = (sys.executable, Path(__file__).with_name("bare_bot.py"))

# Each engine's delay, in seconds.
INSTANT = (0,) * len(ENGINES)
EVEN_DELAYS = (0.2,) * len(ENGINES)
UNEVEN_DELAYS = (0.08, 0.12, 0.2, 0.3, 2)
SOAK_DELAYS = (0, 0.02, 0.05, 0.1, 0.2)

ORDER_NUMBER = re.compile(r"\d{5,}")


class Timing(NamedTuple):
    """How a bot coped with one load."""

    median_wait_ms: float  # for the first reply
    messages_per_second: float
    cpu_ms_per_message: float


class Driver:
    """Sends messages to a running bot, has the engines answer them, and times the replies."""

    def __init__(self, world, messages):
        self._world = world
        self._messages = messages
        self._answers_by_text = {}
        self._awaited_replies = {}
        world.telegram.on_message = self._on_message
        for name in ENGINES:
            world.engines[name].translate = self._translator(name)

    async def run(self, chats, messages_each, delays=INSTANT):
        """Has all chats write at once, each waiting for a reply before it writes again."""
        for name, delay in zip(ENGINES, delays, strict=True):
            self._world.engines[name].delay = delay
            self._world.engines[name].requests.clear()
        self._world.telegram.clear_history()
        waits = []

        async def write_from(chat):
            for _ in range(messages_each):
                waits.append(await self._time_one_message(chat))

        cpu_before = cpu_seconds(self._world.bot.process)
        started = time.perf_counter()
        await asyncio.gather(*(write_from(FIRST_CHAT + number) for number in range(chats)))
        seconds = time.perf_counter() - started
        await asyncio.sleep(max(delays) + 0.1)  # for the late answers
        cpu = cpu_seconds(self._world.bot.process) - cpu_before
        return Timing(1000 * median(waits), len(waits) / seconds, 1000 * cpu / len(waits))

    async def _time_one_message(self, chat):
        text, answers = next(self._messages)
        self._answers_by_text[text] = answers
        awaited_reply = asyncio.get_running_loop().create_future()
        self._awaited_replies[chat] = awaited_reply
        started = time.perf_counter()
        Person(self._world.telegram, chat).write(text)
        reply = await awaited_reply
        check_reply(reply.text, text, answers)
        return reply.time - started

    def _translator(self, engine):
        return lambda text, *_: self._answers_by_text[text][engine]

    def _on_message(self, sent):
        if not sent.edits:
            self._awaited_replies.pop(sent.chat).set_result(sent)


def check_reply(reply, message, answers):
    """Fails unless the reply has the engines' answers, the right order number and no warning."""
    _, _, still_to_come = reply.partition("⏳")
    expected = {answers[name] for name in ENGINES if name not in still_to_come}
    shown = [answer for answer in expected if answer in reply]
    # Five rows at most are shown, and the chat's own rules may take some of them.
    assert len(shown) + reply.count(" rules") >= len(expected) > 0, reply
    assert set(ORDER_NUMBER.findall(reply)) == set(ORDER_NUMBER.findall(message)), reply
    assert "⚠️" not in reply, reply


def cpu_seconds(process):
    """Returns the user and system time that the process has used."""
    _, _, after_name = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")
    user_ticks, system_ticks = after_name.split()[11:13]  # utime and stime in proc(5)
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    kibibytes = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
    return kibibytes * 1024 / 1e6


async def fill_database(folder, messages):
    """Imports many pairs into the first chat, and makes a pick in each of many chats."""
    table = folder / "pairs.tsv"
    lines = [f"{text}\t{answers['deepl']}\n" for text, answers in islice(messages, STORED_PAIRS)]
    table.write_text("en\tde\n" + "".join(lines), encoding="utf-8")
    async with helpers.opened(folder) as service:
        await service.importer.import_file(await service.chats.get(str(FIRST_CHAT)), table)
        for number in range(FIRST_CHAT, FIRST_CHAT + STORED_CHATS):
            chat = await service.chats.get(str(number), "Member")
            text, answers = next(messages)
            offer = await helpers.rank(service, chat, text, answers)
            await service.picks.add(chat, OWNER, offer, answers["deepl"])


async def measure(folder, messages, command=None):
    """Starts Starling, or the bot that `command` runs, and returns its figures by description."""
    async with running(folder, start=False, STARLING_FAIR_USE="0") as world:
        world.telegram.number_from(time.time_ns() // 1000)  # the database remembers earlier ids
        if command:
            world.bot.command = command
        await world.bot.start()
        driver = Driver(world, messages)
        await driver.run(chats=20, messages_each=5)  # to warm up
        uneven = await driver.run(chats=1, messages_each=3, delays=UNEVEN_DELAYS)
        alone = await driver.run(chats=1, messages_each=300)
        burst = await driver.run(chats=500, messages_each=3)
        even = await driver.run(chats=20, messages_each=25, delays=EVEN_DELAYS)
    return {
        "Engines take 80, 120, 200, 300 and 2,000 ms: first reply, ms": uneven.median_wait_ms,
        "Instant engines: one message, ms": alone.median_wait_ms,
        "Instant engines, 500 chats at once: messages a second": burst.messages_per_second,
        "Instant engines, 500 chats at once: CPU time a message, ms": burst.cpu_ms_per_message,
        "200 ms engines, 20 chats at once: median, ms": even.median_wait_ms,
    }


async def compare_with_bare_bot(folder, messages):
    bare_runs = []
    starling_runs = []
    for _ in range(ROUNDS):  # in turns, since a shared machine's speed drifts
        bare_runs.append(await measure(folder, messages, BARE_BOT))
        starling_runs.append(await measure(folder, messages))
    print("| | Bare bot | Starling | Ratio |\n|---|---|---|---|")
    for description in bare_runs[0]:
        bare = median(run[description] for run in bare_runs)
        starling = median(run[description] for run in starling_runs)
        print(f"| {description} | {bare:.1f} | {starling:.1f} | {starling / bare:.2f} |")
    print(f"starling --help: {median(time_help() for _ in range(9)):.2f} s")


async def soak(folder, messages, minutes):
    """Keeps the bot busy for that long, and prints its peak memory."""
    chats = 500
    messages_each = 4
    async with running(folder, STARLING_FAIR_USE="0") as world:
        driver = Driver(world, messages)
        count = 0
        end = time.monotonic() + 60 * minutes
        while time.monotonic() < end:
            await driver.run(chats, messages_each, SOAK_DELAYS)
            count += chats * messages_each
        peak = peak_megabytes(world.bot.process)
        print(f"{count} messages in {minutes} minutes; peak memory {peak:.0f} MB")


def time_help():
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "bot", "--help"], capture_output=True, check=True)
    return time.perf_counter() - started


async def main(options):
    messages = traffic.messages(ENGINES)
    with TemporaryDirectory() as name:
        folder = Path(name)
        if options.large:
            await fill_database(folder, messages)
        if options.soak:
            await soak(folder, messages, options.soak)
        else:
            await compare_with_bare_bot(folder, messages)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    large_help = f"start with {STORED_CHATS:,} chats, one of which has {STORED_PAIRS:,} phrases"
    parser.add_argument("--large", action="store_true", help=large_help)
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="report peak memory instead")
    uvloop.run(main(parser.parse_args()))
