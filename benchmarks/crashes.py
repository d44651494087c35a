"""Kills `starling run` with SIGKILL while 50 chats write and tap, and counts what was lost.

Then it times the answers to a backlog of 100 messages after ten kills, with engines that take 1 s.

python -m benchmarks.crashes [KILLS]
"""

import argparse
import asyncio
import signal
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fakes.crashing import survive_kills
from tests.fakes.world import running


async def time_backlog(world, messages=100, kills=10):
    """Returns the seconds from the last start until every waiting message has its rows."""
    world.delay_engines(600)
    people = [world.person() for _ in range(messages)]
    for number, person in enumerate(people):
        person.write(f"This is message number {number}")
    for _ in range(kills):
        await world.bot.start()
        await asyncio.sleep(1)
        await world.bot.stop(signal.SIGKILL)
    assert not any(person.received for person in people)
    world.delay_engines(1)
    await world.bot.start()
    started = time.perf_counter()
    await world.telegram.until(lambda: all(person.received for person in people))
    assert all(person.received[0].buttons for person in people)
    return time.perf_counter() - started


async def main(kills):
    with TemporaryDirectory() as folder:
        async with running(Path(folder), start=False, STARLING_FAIR_USE="0") as world:
            print(await survive_kills(world, kills, chats=50))
    with TemporaryDirectory() as folder:
        # Telegram's real limit on sending takes up 3.3 s of the time.
        async with running(Path(folder), start=False, STARLING_SEND_RATE="30") as world:
            print(f"The backlog was answered in {await time_backlog(world):.1f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=100)
    asyncio.run(main(parser.parse_args().kills))
