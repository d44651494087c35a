"""The `libretranslate` engine, which calls a LibreTranslate server."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

import httpx

from bot.engines.answers import Job
from bot.engines.codes import Spellings
from bot.engines.faults import Cause
from bot.engines.hosted.base import Hosted
from bot.records import Pair


class LibreTranslate(Hosted):
    """Keeps the targets of each source language, since a server may have only some pairs."""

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
    _targets_by_source: Mapping[str, Sequence[str]] = {}  # empty until the server has listed them

    async def languages(self) -> tuple[Iterable[str], Iterable[str]]:
        listed = await self.call("/languages")
        self._targets_by_source = {entry["code"]: entry["targets"] for entry in listed}
        targets = {code for entry in listed for code in entry["targets"]}
        return self._targets_by_source.keys(), targets

    def codes(self, pair: Pair) -> tuple[str, str] | None:
        codes = super().codes(pair)
        if codes is None or not self._targets_by_source:
            return codes
        source, target = codes
        return codes if target in self._targets_by_source[source] else None

    def known_pairs(self) -> Sequence[Pair]:
        return [
            Pair(source, target)
            for source, targets in self._targets_by_source.items()
            for target in targets
            if target != source
        ]

    async def ask(self, texts: Sequence[str], source: str, target: str, job: Job) -> Sequence[str]:
        body = {"q": texts, "source": source, "target": target, "format": "text"}
        if self.key:
            body["api_key"] = self.key
        response = await self.call("/translate", json_body=body)
        translated = response["translatedText"]
        return [translated] if isinstance(translated, str) else list(translated)

    def diagnose(self, response: httpx.Response) -> Cause | None:
        if response.status_code != 400:
            return None
        if "API key" in response.text:
            return Cause.KEY
        if "not supported" in response.text:
            return Cause.UNSUPPORTED
        return None
