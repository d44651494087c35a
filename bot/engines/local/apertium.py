"""The `apertium` engine, which runs the rule-based translator of that name as a command."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from bot.engines.answers import Job
from bot.engines.base import Engine, Hypotheses, Resources
from bot.engines.faults import Cause, Fault
from bot.engines.fetching import FetchKey
from bot.errors import StarlingError
from bot.records import Pair
from bot.settings import Settings
from bot.text import languages

COMMAND = "apertium"
LIST_MODES = "-l"
LEAVE_UNKNOWN_WORDS_UNMARKED = "-u"

# Apertium calls a pair a mode: spa-eng or spa-eng_US. Modes with other suffixes don't translate.
_LANGUAGE = r"[a-z]{2,3}(?:_[A-Z]{2})?"
_MODE = re.compile(rf"(?P<source>{_LANGUAGE})-(?P<target>{_LANGUAGE})")


class Apertium(Engine):
    """Translates between whichever of Apertium's language pairs are installed."""

    local = True
    max_size = 20_000
    max_segments = 20_000
    concurrency = 4  # each call starts a dozen processes
    deadline = 20

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        if not self.is_on(name, resources.settings):
            raise StarlingError("The command {command} is not installed.", command=COMMAND)
        self._modes: dict[Pair, str] | None = None  # None until they have been listed

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        return shutil.which(COMMAND) is not None

    def supports(self, pair: Pair) -> bool:
        return self._modes is None or self._find_mode(pair) is not None

    def known_pairs(self) -> Sequence[Pair]:
        return list(self._modes or ())

    async def prepare(self, pair: Pair, wait_for_downloads: bool) -> None:
        key = FetchKey(self.name, "modes")
        await self.resources.fetcher.require(key, self._list_modes, wait=True)

    async def translate(self, segments: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        mode = self._find_mode(job.request.pair)
        if mode is None:
            raise Fault(Cause.UNSUPPORTED)
        # Only a blank line keeps Apertium from moving words between segments.
        text = "\n\n".join(segments).replace("\0", "") + "\n"
        output = await _run_apertium(LEAVE_UNKNOWN_WORDS_UNMARKED, mode, stdin=text)
        lines = [line for line in output.split("\n") if line.strip()]
        return [[re.sub(" +", " ", line)] for line in lines]

    def _find_mode(self, pair: Pair) -> str | None:
        """Returns the installed mode for the pair. A variant falls back to its language."""
        modes = self._modes or {}
        for target in (pair.target, languages.base(pair.target)):
            for source in (pair.source, languages.base(pair.source)):
                if mode := modes.get(Pair(source, target)):
                    return mode
        return None

    async def _list_modes(self) -> None:
        async with asyncio.timeout(self.deadline):
            listing = await _run_apertium(LIST_MODES)
        modes = {}
        for mode in listing.split():
            if match := _MODE.fullmatch(mode):
                with suppress(StarlingError):  # a language that Starling has no name for
                    pair = Pair(languages.parse(match["source"]), languages.parse(match["target"]))
                    modes[pair] = mode
        self._modes = modes


async def _run_apertium(*arguments: str, stdin: str = "") -> str:
    """Returns the command's output. Cancelling kills all of its processes."""
    # Under uvloop, asyncio's subprocesses get sockets, and Apertium can't reopen /dev/stdin then.
    process = subprocess.Popen(
        [COMMAND, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # makes a process group, which can be killed as one
    )
    try:
        output, _ = await asyncio.to_thread(process.communicate, stdin.encode())
    finally:
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise Fault(Cause.MALFORMED)
    return output.decode()
