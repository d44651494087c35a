"""Argos Translate's packages, on this machine. Each is fetched when it is first needed."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from cachetools import LRUCache
from pydantic import BaseModel, Field

from bot.engines.answers import Job
from bot.engines.base import Context, Hypotheses
from bot.engines.codes import Codes
from bot.engines.faults import Cause, Fault
from bot.engines.fetching import Key
from bot.engines.local import argos_packages
from bot.engines.local.argos_model import ArgosModel
from bot.engines.local.argos_packages import Leg, Package
from bot.engines.local.batching import Batcher
from bot.engines.local.neural import Neural
from bot.errors import StarlingError
from bot.records import Pair
from bot.settings import Folder, Url

PIVOT = "en"

_SPELLINGS = {"zh-TW": ["zt"], "pt-BR": ["pb"], "fil": ["tl"]}
_INDEX = "index"


class _Options(BaseModel):
    url: Url = "https://raw.githubusercontent.com/argosopentech/argospm-index/main/index.json"
    dir: Folder | None = None
    loaded: int = Field(4, ge=2)  # a pair without English takes two


class Argos(Neural):
    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        options = context.settings.section(_Options, name)
        if options.dir and not options.dir.is_dir():
            raise StarlingError(
                "{setting} is not valid: {cause}",
                setting="STARLING_ARGOS_DIR",
                cause="there is no such folder",
            )
        self._url = options.url
        self._cache = context.settings.models_dir / "argos"
        self._packages = {
            leg: package
            for folder in filter(None, (self._cache, options.dir))  # the operator's own win
            for leg, package in argos_packages.on_disk(folder, self._cache)
        }
        self._has_index = False
        self._awaiting_index: set[Pair] = set()
        self._models: LRUCache[Path, ArgosModel] = LRUCache(options.loaded)
        self._batchers: dict[Leg, Batcher] = {}

    def supports(self, pair: Pair) -> bool:
        return bool(self._route(pair)) or not self._has_index

    def known_pairs(self) -> Sequence[Pair]:
        return [Pair(*leg) for leg, package in self._packages.items() if package.folder.is_dir()]

    def obstacle(self, pair: Pair) -> Cause | None:
        needs = [self._key(leg) for leg in self._route(pair)] or [(self.name, _INDEX)]
        return next(filter(None, map(self.context.fetcher.obstacle, needs)), None)

    async def prepare(self, pair: Pair, patient: bool) -> None:
        fetcher, index = self.context.fetcher, (self.name, _INDEX)
        if not _legs(pair, self._packages, exact=True):
            try:
                # Offline, even a patient caller waits for the index only once.
                await fetcher.fetch(
                    index, self._read_index, patient and not fetcher.has_failed(index)
                )
            except Fault as fault:
                if fault.cause is Cause.PREPARING:
                    self._awaiting_index.add(pair)
                if not self._route(pair):  # offline, Portuguese will do for Brazilian
                    raise
        await asyncio.gather(
            *(
                fetcher.fetch(self._key(leg), partial(self._obtain, leg), patient)
                for leg in self._route(pair)
            )
        )

    async def translate(self, texts: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        results: Sequence[Hypotheses] = [[text] for text in texts]
        for leg in self._route(job.request.pair):
            if leg not in self._batchers:
                self._batchers[leg] = Batcher(partial(self._run, leg), self.thread)
            results = await self._batchers[leg].translate([best for best, *_ in results])
        return results

    def _key(self, leg: Leg) -> Key:
        return self.name, "-".join(leg)

    def _route(self, pair: Pair) -> list[Leg]:
        return _legs(pair, self._packages, exact=True) or _legs(pair, self._packages, exact=False)

    async def _read_index(self) -> None:
        offered = await argos_packages.in_index(self.context, self._url, self._cache)
        self._packages = offered | self._packages
        self._has_index = True
        # Their senders were told that the model is on its way.
        for leg in {leg for pair in self._awaiting_index for leg in self._route(pair)}:
            self.context.fetcher.start(self._key(leg), partial(self._obtain, leg))

    async def _obtain(self, leg: Leg) -> None:
        await argos_packages.obtain(self.context, leg, self._packages[leg])

    def _run(self, leg: Leg, sentences: list[str]) -> Sequence[Hypotheses]:
        folder = self._packages[leg].folder
        if folder not in self._models:
            self._models[folder] = ArgosModel(folder)
        return self._models[folder].translate(sentences, leg[1])


def _legs(pair: Pair, packages: Mapping[Leg, Package], *, exact: bool) -> list[Leg]:
    """The package for the pair, or two through English. Unless `exact`, variants fall back."""
    sources, targets = Codes(_SPELLINGS, is_target=False), Codes(_SPELLINGS, is_target=True)
    if not exact:
        sources.learn(source for source, _ in packages)
        targets.learn(target for _, target in packages)
    source, target = sources.find(pair.source), targets.find(pair.target)
    if not source or not target or source == target:
        return []
    routes = ([(source, target)], [(source, PIVOT), (PIVOT, target)])
    return next((legs for legs in routes if all(leg in packages for leg in legs)), [])
