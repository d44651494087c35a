"""The `apertium` command, with whichever language pairs are installed."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from bot.engines.answers import Job
from bot.engines.base import Context, Engine, Hypotheses
from bot.engines.faults import Cause, Fault
from bot.errors import StarlingError
from bot.records import Pair
from bot.settings import Settings
from bot.text import languages

COMMAND = "apertium"

# Such as spa-eng and spa-eng_US. Modes with other suffixes are not translators.
_DIRECTION = re.compile(r"([a-z]{2,3}(?:_[A-Z]{2})?)-([a-z]{2,3}(?:_[A-Z]{2})?)")


class Apertium(Engine):
    local = True
    max_size = 20_000
    max_texts = 20_000
    concurrency = 4  # each call starts a dozen processes
    deadline = 20

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        if not self.is_on(name, context.settings):
            raise StarlingError("The command {command} is not installed.", command=COMMAND)
        self._directions: dict[Pair, str] | None = None

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        return shutil.which(COMMAND) is not None

    def supports(self, pair: Pair) -> bool:
        return self._directions is None or self._direction(pair) is not None

    def known_pairs(self) -> Sequence[Pair]:
        return list(self._directions or ())

    async def prepare(self, pair: Pair, patient: bool) -> None:
        await self.context.fetcher.fetch((self.name, "directions"), self._list, patient=True)

    async def translate(self, texts: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        if not (direction := self._direction(job.request.pair)):
            raise Fault(Cause.UNSUPPORTED)
        # Only a blank line keeps words from moving between texts. -u leaves unknown words bare.
        output = await _run("-u", direction, given="\n\n".join(texts).replace("\0", "") + "\n")
        return [[re.sub(" +", " ", line)] for line in output.split("\n") if line.strip()]

    def _direction(self, pair: Pair) -> str | None:
        installed = self._directions or {}
        wanted = (
            Pair(source, target)
            for target in (pair.target, languages.base(pair.target))
            for source in (pair.source, languages.base(pair.source))
        )
        return next(filter(None, map(installed.get, wanted)), None)

    async def _list(self) -> None:
        directions = {}
        async with asyncio.timeout(self.deadline):
            listed = await _run("-l")
        for match in filter(None, map(_DIRECTION.fullmatch, listed.split())):
            with suppress(StarlingError):  # a language that Starling has no name for
                directions[Pair(*map(languages.parse, match.groups()))] = match[0]
        self._directions = directions


async def _run(*arguments: str, given: str = "") -> str:
    # Not asyncio's subprocess: under uvloop that gives sockets, and apertium reopens /dev/stdin.
    child = subprocess.Popen(
        [COMMAND, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # so that the whole pipeline can be stopped
    )
    try:
        output, _ = await asyncio.to_thread(child.communicate, given.encode())
    finally:
        if child.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode:
        raise Fault(Cause.MALFORMED)
    return output.decode()
