"""The base class of the engines that have a package for each direction, listed in an index."""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, Generic, Protocol, TypeVar

from pydantic import BaseModel, Field

from bot.engines.answers import Job
from bot.engines.base import Hypotheses, Resources
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.fetching import FetchKey
from bot.engines.local import routes
from bot.engines.local.neural import NeuralEngine
from bot.engines.local.routes import Direction, Route
from bot.errors import StarlingError
from bot.models.installation import install, scratch_folder
from bot.records import Pair
from bot.settings import Folder, Url, variable_name


class PackageSettings(BaseModel):
    """The settings that each engine with packages takes."""

    url: Url  # of the index
    dir: Folder | None = None  # the operator's own packages
    loaded: int = Field(4, ge=2)  # models in memory; a pair without English takes two


class Package(Protocol):
    """The files of one direction's model. They are installed if their folder exists."""

    @property
    def folder(self) -> Path: ...


P = TypeVar("P", bound=Package)


class PackagedEngine(NeuralEngine, Generic[P]):
    """Translates along a route, and downloads each package on first use.

    It reads the index only for a pair that is not on disk, so it also works offline.
    """

    spellings: ClassVar[Spellings]

    def __init__(self, name: str, resources: Resources, settings: PackageSettings) -> None:
        super().__init__(name, resources)
        if settings.dir and not settings.dir.is_dir():
            raise StarlingError(
                "{setting} is not valid: {cause}",
                setting=variable_name(name, "dir"),
                cause="there is no such folder",
            )
        self.install_folder = resources.settings.models_dir / name
        self.packages = self.find_on_disk(self.install_folder)
        if settings.dir:  # the operator's own packages replace downloaded ones
            self.packages |= self.find_on_disk(settings.dir)
        self._index_url = settings.url
        self._index_key = FetchKey(name, "index")
        self._has_index = False
        self._pairs_awaiting_index: set[Pair] = set()

    @abstractmethod
    def find_on_disk(self, folder: Path) -> dict[Direction, P]:
        """Returns the packages in a folder."""

    @abstractmethod
    async def fetch_index(self, url: str) -> dict[Direction, P]:
        """Returns the packages that the index offers for download."""

    @abstractmethod
    async def unpack(self, package: P, folder: Path) -> None:
        """Makes `folder` from the package's files. It may keep downloads beside that folder."""

    @abstractmethod
    async def run_model(self, direction: Direction, sentences: list[str]) -> Sequence[Hypotheses]:
        """Translates with one installed package."""

    def supports(self, pair: Pair) -> bool:
        return not self._has_index or bool(self._route(pair))

    def known_pairs(self) -> Sequence[Pair]:
        return [
            routes.to_pair(direction, self.spellings)
            for direction, package in self.packages.items()
            if package.folder.is_dir()
        ]

    def missing_model_cause(self, pair: Pair) -> Cause | None:
        keys = [self._package_key(direction) for direction in self._route(pair)]
        for key in keys or [self._index_key]:
            if cause := self.resources.fetcher.missing_cause(key):
                return cause
        return None

    async def prepare(self, pair: Pair, wait_for_downloads: bool) -> None:
        if not routes.preferred(pair, self.spellings, self.packages):
            await self._require_index(pair, wait_for_downloads)
        installations = [
            self.resources.fetcher.require(
                self._package_key(direction),
                partial(self._install, direction),
                wait=wait_for_downloads,
            )
            for direction in self._route(pair)
        ]
        await asyncio.gather(*installations)

    async def translate(self, segments: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        results: Sequence[Hypotheses] = [[segment] for segment in segments]
        for direction in self._route(job.request.pair):
            best = [hypotheses[0] for hypotheses in results]
            results = await self.run_model(direction, best)
        return results

    def _route(self, pair: Pair) -> Route:
        preferred = routes.preferred(pair, self.spellings, self.packages)
        return preferred or routes.fallback(pair, self.spellings, self.packages)

    async def _require_index(self, pair: Pair, wait_for_downloads: bool) -> None:
        """Fetches the index. Raises a Fault if that fails and the pair has no fallback route."""
        fetcher = self.resources.fetcher
        # On a machine that is offline, only the first message should wait for the index.
        wait = wait_for_downloads and not fetcher.has_failed(self._index_key)
        try:
            await fetcher.require(self._index_key, self._add_listed_packages, wait=wait)
        except Fault as fault:
            if fault.cause is Cause.PREPARING:
                self._pairs_awaiting_index.add(pair)
            if not self._route(pair):
                raise

    async def _add_listed_packages(self) -> None:
        self.packages = await self.fetch_index(self._index_url) | self.packages
        self._has_index = True
        # Whoever asked for these pairs was told that the model is on its way.
        for pair in self._pairs_awaiting_index:
            for direction in self._route(pair):
                key = self._package_key(direction)
                self.resources.fetcher.start(key, partial(self._install, direction))

    def _package_key(self, direction: Direction) -> FetchKey:
        return FetchKey(self.name, direction.name)

    async def _install(self, direction: Direction) -> None:
        """Installs the package if its folder is missing. A failure leaves no folder."""
        package = self.packages[direction]
        if package.folder.is_dir():
            return
        with scratch_folder(package.folder.parent) as scratch:
            unpacked = scratch / "package"
            try:
                await self.unpack(package, unpacked)
            except OSError:
                raise Fault(Cause.STORAGE) from None
            install(unpacked, package.folder)
