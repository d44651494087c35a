"""Google's t5-small, on this machine: English to German, French and Romanian."""

import asyncio
import os
import re
import sys
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from bot.engines.answers import Job
from bot.engines.base import Context, Hypotheses
from bot.engines.faults import Cause, Fault
from bot.engines.local.batching import Batcher
from bot.engines.local.neural import Model, Neural, install, workshop
from bot.records import Pair
from bot.text import languages

_TARGETS = {"de": "German", "fr": "French", "ro": "Romanian"}
_WANTS_CAPITAL = re.compile(r"^[a-z](?=[a-z'’]*[,.!?:]*(?: |$))|(?<!\S)i(?=[ '’])")


class T5(Neural):
    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        self._folder = context.settings.models_dir / "t5-small"
        self._batchers = {
            target: Batcher(partial(self._run, target), self.thread) for target in _TARGETS
        }

    def supports(self, pair: Pair) -> bool:
        return languages.base(pair.source) == "en" and languages.base(pair.target) in _TARGETS

    def obstacle(self, pair: Pair) -> Cause | None:
        return self.context.fetcher.obstacle((self.name, "model"))

    async def prepare(self, pair: Pair, patient: bool) -> None:
        if self.supports(pair):
            await self.context.fetcher.fetch((self.name, "model"), self._fetch, patient)

    async def translate(self, texts: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        return await self._batchers[languages.base(job.request.pair.target)].translate(texts)

    async def _fetch(self) -> None:
        if self._folder.is_dir():
            return
        with (
            workshop(self._folder.parent) as scratch,
            self.context.fetcher.progress("t5") as report,
        ):
            # A process of its own can be stopped at once, and gives back the memory it took.
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "bot.engines.local.t5_setup", scratch / "model"),
                env={"HF_XET_CACHE": str(scratch / "xet"), **os.environ},
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
            )
            try:
                while child.stdout and (line := await child.stdout.readline()):
                    done, total = map(int, line.split())
                    report(done, total or None)
                if await child.wait():
                    raise Fault(Cause.DOWNLOAD)
            finally:
                if child.returncode is None:
                    child.kill()
                    await child.wait()
            install(scratch / "model", self._folder)

    @cached_property
    def _model(self) -> "_T5Model":
        return _T5Model(self._folder)

    def _run(self, target: str, sentences: list[str]) -> Sequence[Hypotheses]:
        return self._model.translate(sentences, target)


class _T5Model(Model):
    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        super().__init__(folder)
        self._pieces = SentencePieceProcessor(model_file=str(folder / "spiece.model"))

    def can_read(self, word: str) -> bool:
        return self._pieces.unk_id() not in self._pieces.encode(word)

    def search(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        task = f"translate English to {_TARGETS[target]}: "
        batch = [[*self._pieces.encode(task + _cased(s), out_type=str), "</s>"] for s in sentences]
        found = self.beam_search(batch, disable_unk=True)
        texts = [self._pieces.decode(beam) for beam in found]
        return [
            [text.upper() for text in beam] if _is_shouted(sentence) else beam
            for sentence, beam in zip(sentences, texts, strict=True)
        ]


def _is_shouted(sentence: str) -> bool:
    return sentence.isupper() and sum(map(str.isalpha, sentence)) > 4  # not just an acronym


def _cased(sentence: str) -> str:
    """The model learned from edited prose, and makes nonsense of "hi" or "SEND IT TODAY"."""
    plain = sentence.lower() if _is_shouted(sentence) else sentence
    return _WANTS_CAPITAL.sub(lambda letter: letter[0].upper(), plain)
