"""A LibreTranslate server."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

import httpx

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.faults import Cause
from bot.engines.hosted.base import Hosted
from bot.records import Pair


class LibreTranslate(Hosted):
    default_url = "http://127.0.0.1:5000"
    needs_key = False
    self_hostable = True
    max_size = 2_000  # each server sets its own limit; this is a cautious guess
    deadline = 20
    spellings: ClassVar[Spellings] = {
        "zh": ["zh-Hans", "zh"],
        "zh-TW": ["zh-Hant", "zt"],
        "pt-BR": ["pt-BR", "pb"],
        "fil": ["tl"],
    }
    _targets_of: Mapping[str, Sequence[str]] = {}

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        listed = await self.call("/languages")
        self._targets_of = {entry["code"]: entry["targets"] for entry in listed}
        return self._targets_of, {code for entry in listed for code in entry["targets"]}

    def codes(self, pair: Pair) -> tuple[str, str] | None:
        found = super().codes(pair)
        if found and self._targets_of and found[1] not in self._targets_of[found[0]]:
            return None
        return found

    def known_pairs(self) -> Sequence[Pair]:
        return [
            Pair(source, to)
            for source, targets in self._targets_of.items()
            for to in targets
            if to != source
        ]

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        body = {"q": texts, "source": source, "target": target, "format": "text"}
        if self.key:
            body["api_key"] = self.key
        translated = (await self.call("/translate", json_body=body))["translatedText"]
        return [translated] if isinstance(translated, str) else list(translated)

    def diagnose(self, response: httpx.Response) -> Cause | None:
        if response.status_code != 400:
            return None
        if "API key" in response.text:
            return Cause.KEY
        return Cause.UNSUPPORTED if "not supported" in response.text else None
