"""Compares the speed of `starling run` with a bare bot's, and checks what each reply says.

python -m benchmarks.load [--large] [--meaning] [--soak MINUTES]

Telegram and the five engines are fakes on loopback. The meaning model is off, or with `--meaning`
the real default one. It needs Linux, whose /proc gives the bot's CPU time and memory.
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
import time
from contextlib import asynccontextmanager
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
from tests.fakes.world import ENGINES, INVOICE, running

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

DEFAULT_MEANING_MODEL = {"STARLING_MEANING_MODEL": ""}  # a blank setting counts as unset
UNRELATED_ANSWER = "Das Frühstück war sehr gut und das Personal war freundlich."
# Not an error: the meaning model takes some of the engines' synonyms for different meanings.
DISAGREEMENT = "⚠️ The engines disagree on what this means."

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

        processes = with_workers(self._world.bot.process)
        cpu_before = sum(map(cpu_seconds, processes))
        started = time.perf_counter()
        await asyncio.gather(*(write_from(FIRST_CHAT + number) for number in range(chats)))
        seconds = time.perf_counter() - started
        await asyncio.sleep(max(delays) + 0.1)  # for the late answers
        cpu = sum(map(cpu_seconds, processes)) - cpu_before
        return Timing(1000 * median(waits), len(waits) / seconds, 1000 * cpu / len(waits))

    def peak_megabytes(self):
        """Returns the peak memory of the bot and its workers, added up."""
        return sum(map(peak_megabytes, with_workers(self._world.bot.process)))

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
    """Fails unless the reply has the engines' answers, the right order number and no error."""
    _, _, still_to_come = reply.partition("⏳")
    expected = {answers[name] for name in ENGINES if name not in still_to_come}
    shown = [answer for answer in expected if answer in reply]
    # Five rows at most are shown, and the chat's own rules may take some of them.
    assert len(shown) + reply.count(" rules") >= len(expected) > 0, reply
    assert set(ORDER_NUMBER.findall(reply)) == set(ORDER_NUMBER.findall(message)), reply
    assert "⚠️" not in reply.replace(DISAGREEMENT, ""), reply


def with_workers(process):
    """Returns the ids of the process and of its children, such as the one that runs a model."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [process.pid, *(int(child) for path in lists for child in path.read_text().split())]


def cpu_seconds(process_id):
    """Returns the user and system time that the process has used."""
    _, _, after_name = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")
    user_ticks, system_ticks = after_name.split()[11:13]  # utime and stime in proc(5)
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process_id):
    status = Path(f"/proc/{process_id}/status").read_text()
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


async def wait_for_meaning_model(world):
    """Returns once the bot flags an unrelated answer, which it can't do without the model."""
    world.set_answers(INVOICE, UNRELATED_ANSWER)
    person = world.person()
    while "something other than the original" not in (await person.translate(INVOICE)).text:
        if "could not be loaded" in world.bot.log:
            raise SystemExit("The meaning model could not be loaded.")
        await asyncio.sleep(1)


@asynccontextmanager
async def ready_driver(folder, messages, command=None, meaning=False):
    """Starts Starling, or the bot that `command` runs, and yields a `Driver` for it."""
    variables = DEFAULT_MEANING_MODEL if meaning else {}
    async with running(folder, start=False, STARLING_FAIR_USE="0", **variables) as world:
        world.telegram.number_from(time.time_ns() // 1000)  # the database remembers earlier ids
        if command:
            world.bot.command = command
        await world.bot.start()
        if meaning:
            await wait_for_meaning_model(world)
        yield Driver(world, messages)


async def measure(folder, messages, **bot):
    """Returns a bot's figures by description. `bot` has the options of `ready_driver`."""
    async with ready_driver(folder, messages, **bot) as driver:
        await driver.run(chats=20, messages_each=5)  # to warm up
        uneven = await driver.run(chats=1, messages_each=3, delays=UNEVEN_DELAYS)
        alone = await driver.run(chats=1, messages_each=300)
        burst = await driver.run(chats=500, messages_each=3)
        even = await driver.run(chats=20, messages_each=25, delays=EVEN_DELAYS)
        peak = driver.peak_megabytes()
    return {
        "Engines take 80, 120, 200, 300 and 2,000 ms: first reply, ms": uneven.median_wait_ms,
        "Instant engines: one message, ms": alone.median_wait_ms,
        "Instant engines, 500 chats at once: messages a second": burst.messages_per_second,
        "Instant engines, 500 chats at once: CPU time a message, ms": burst.cpu_ms_per_message,
        "200 ms engines, 20 chats at once: median, ms": even.median_wait_ms,
        "Peak memory, MB": peak,
    }


async def compare(folder, messages, bots):
    """Prints the figures of two bots side by side. `bots` has each one's options by its title."""
    runs = {title: [] for title in bots}
    for _ in range(ROUNDS):  # in turns, since a shared machine's speed drifts
        for title, bot in bots.items():
            runs[title].append(await measure(folder, messages, **bot))
    first_runs, second_runs = runs.values()
    print(f"| | {' | '.join(bots)} | Ratio |\n|---|---|---|---|")
    for description in first_runs[0]:
        first = median(run[description] for run in first_runs)
        second = median(run[description] for run in second_runs)
        print(f"| {description} | {first:.1f} | {second:.1f} | {second / first:.2f} |")


async def soak(folder, messages, minutes, meaning):
    """Keeps the bot busy for that long, and prints its peak memory."""
    chats = 500
    messages_each = 4
    async with ready_driver(folder, messages, meaning=meaning) as driver:
        count = 0
        end = time.monotonic() + 60 * minutes
        while time.monotonic() < end:
            await driver.run(chats, messages_each, SOAK_DELAYS)
            count += chats * messages_each
        peak = driver.peak_megabytes()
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
            await soak(folder, messages, options.soak, options.meaning)
        elif options.meaning:
            await compare(folder, messages, {"Model off": {}, "Model on": {"meaning": True}})
        else:
            await compare(folder, messages, {"Bare bot": {"command": BARE_BOT}, "Starling": {}})
            print(f"starling --help: {median(time_help() for _ in range(9)):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    large_help = f"start with {STORED_CHATS:,} chats, one of which has {STORED_PAIRS:,} phrases"
    parser.add_argument("--large", action="store_true", help=large_help)
    meaning_help = "turn the meaning model on, and compare with Starling without it"
    parser.add_argument("--meaning", action="store_true", help=meaning_help)
    parser.add_argument("--soak", type=float, metavar="MINUTES", help="report peak memory instead")
    uvloop.run(main(parser.parse_args()))
