"""The `argos` engine, which runs Argos Translate's packages and downloads each on first use."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cachetools import LRUCache
from pydantic import BaseModel, Field

from bot.engines.answers import Job
from bot.engines.base import Hypotheses, Resources
from bot.engines.codes import LanguageCodes
from bot.engines.faults import Cause, Fault
from bot.engines.fetching import FetchKey
from bot.engines.local import argos_packages
from bot.engines.local.argos_model import ArgosModel
from bot.engines.local.argos_packages import ArgosPair
from bot.engines.local.batching import Batcher
from bot.engines.local.neural import NeuralEngine
from bot.errors import StarlingError
from bot.records import Pair
from bot.settings import Folder, Url, variable_name

PIVOT_LANGUAGE = "en"

_SPELLINGS = {"zh-TW": ["zt"], "pt-BR": ["pb"], "fil": ["tl"]}


class _ArgosSettings(BaseModel):
    url: Url = "https://raw.githubusercontent.com/argosopentech/argospm-index/main/index.json"
    dir: Folder | None = None  # the operator's own packages
    loaded: int = Field(4, ge=2)  # models in memory; a pair without English takes two


class Argos(NeuralEngine):
    """Translates along a route: one package for the pair, or two that pivot through English."""

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        settings = resources.settings.section(_ArgosSettings, name)
        if settings.dir and not settings.dir.is_dir():
            raise StarlingError(
                "{setting} is not valid: {cause}",
                setting=variable_name(name, "dir"),
                cause="there is no such folder",
            )
        self._folder = resources.settings.models_dir / "argos"
        self._packages = argos_packages.find_on_disk(self._folder, self._folder)
        if settings.dir:  # the operator's own packages replace downloaded ones
            self._packages |= argos_packages.find_on_disk(settings.dir, self._folder)
        self._index_url = settings.url
        self._index_key = FetchKey(name, "index")
        self._has_index = False
        self._pairs_awaiting_index: set[Pair] = set()
        self._models: LRUCache[Path, ArgosModel] = LRUCache(settings.loaded)
        self._batchers: dict[ArgosPair, Batcher] = {}

    def supports(self, pair: Pair) -> bool:
        return not self._has_index or bool(self._route(pair))

    def known_pairs(self) -> Sequence[Pair]:
        return [
            Pair(step.source, step.target)
            for step, package in self._packages.items()
            if package.folder.is_dir()
        ]

    def missing_model_cause(self, pair: Pair) -> Cause | None:
        keys = [self._package_key(step) for step in self._route(pair)]
        for key in keys or [self._index_key]:
            if cause := self.resources.fetcher.missing_cause(key):
                return cause
        return None

    async def prepare(self, pair: Pair, wait_for_downloads: bool) -> None:
        if not self._preferred_route(pair):
            await self._require_index(pair, wait_for_downloads)
        installations = [
            self.resources.fetcher.require(
                self._package_key(step), partial(self._install, step), wait=wait_for_downloads
            )
            for step in self._route(pair)
        ]
        await asyncio.gather(*installations)

    async def translate(self, segments: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        results: Sequence[Hypotheses] = [[segment] for segment in segments]
        for step in self._route(job.request.pair):
            if step not in self._batchers:
                self._batchers[step] = Batcher(partial(self._run_model, step), self.thread)
            best = [hypotheses[0] for hypotheses in results]
            results = await self._batchers[step].translate(best)
        return results

    def _route(self, pair: Pair) -> list[ArgosPair]:
        """Returns the packages to run in turn, or an empty list if none are known for the pair."""
        return self._preferred_route(pair) or self._fallback_route(pair)

    def _preferred_route(self, pair: Pair) -> list[ArgosPair]:
        """Returns the route between the codes that Argos would ideally have for the pair."""
        source = LanguageCodes(_SPELLINGS, is_target=False).find(pair.source)
        target = LanguageCodes(_SPELLINGS, is_target=True).find(pair.target)
        return self._route_between(source, target)

    def _fallback_route(self, pair: Pair) -> list[ArgosPair]:
        """Returns a route on which a variant that no known package has becomes its language."""
        sources = LanguageCodes(_SPELLINGS, is_target=False)
        sources.restrict_to(step.source for step in self._packages)
        targets = LanguageCodes(_SPELLINGS, is_target=True)
        targets.restrict_to(step.target for step in self._packages)
        return self._route_between(sources.find(pair.source), targets.find(pair.target))

    def _route_between(self, source: str | None, target: str | None) -> list[ArgosPair]:
        if not source or not target or source == target:
            return []
        direct = [ArgosPair(source, target)]
        pivoting = [ArgosPair(source, PIVOT_LANGUAGE), ArgosPair(PIVOT_LANGUAGE, target)]
        for route in (direct, pivoting):
            if all(step in self._packages for step in route):
                return route
        return []

    async def _require_index(self, pair: Pair, wait_for_downloads: bool) -> None:
        """Fetches the index. Raises a Fault if that fails and the pair has no fallback route."""
        fetcher = self.resources.fetcher
        # On a machine that is offline, only the first message should wait for the index.
        wait = wait_for_downloads and not fetcher.has_failed(self._index_key)
        try:
            await fetcher.require(self._index_key, self._fetch_index, wait=wait)
        except Fault as fault:
            if fault.cause is Cause.PREPARING:
                self._pairs_awaiting_index.add(pair)
            if not self._route(pair):
                raise

    async def _fetch_index(self) -> None:
        listed = await argos_packages.fetch_index(self.resources, self._index_url, self._folder)
        self._packages = listed | self._packages
        self._has_index = True
        # Whoever asked for these pairs was told that the model is on its way.
        for pair in self._pairs_awaiting_index:
            for step in self._route(pair):
                self.resources.fetcher.start(self._package_key(step), partial(self._install, step))

    def _package_key(self, step: ArgosPair) -> FetchKey:
        return FetchKey(self.name, step.name)

    async def _install(self, step: ArgosPair) -> None:
        await argos_packages.install_package(self.resources, self._packages[step])

    def _run_model(self, step: ArgosPair, sentences: list[str]) -> Sequence[Hypotheses]:
        """Translates with one package, loading it if needed. Runs on the engine's thread."""
        folder = self._packages[step].folder
        if folder not in self._models:
            self._models[folder] = ArgosModel(folder)
        return self._models[folder].translate(sentences, step.target)
