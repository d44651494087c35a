"""Kills `starling run` with SIGKILL while 50 chats write and tap, and counts what was lost.

python -m benchmarks.crashes [KILLS]
"""

import argparse
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.fakes.crashing import survive_kills
from tests.fakes.world import running


async def main(kills):
    with TemporaryDirectory() as folder:
        async with running(Path(folder), start=False, STARLING_FAIR_USE="0") as world:
            print(await survive_kills(world, kills, chats=50))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=100)
    asyncio.run(main(parser.parse_args().kills))
