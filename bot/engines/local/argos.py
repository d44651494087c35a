"""The `argos` engine, which runs Argos Translate's packages."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import ClassVar

from cachetools import LRUCache

from bot.engines.base import Hypotheses, Resources
from bot.engines.codes import Spellings
from bot.engines.local import argos_packages
from bot.engines.local.argos_model import ArgosModel
from bot.engines.local.argos_packages import ArgosPackage
from bot.engines.local.batching import Batcher
from bot.engines.local.packaged import PackagedEngine, PackageSettings
from bot.engines.local.routes import Direction
from bot.settings import Url


class _ArgosSettings(PackageSettings):
    url: Url = "https://raw.githubusercontent.com/argosopentech/argospm-index/main/index.json"


class Argos(PackagedEngine[ArgosPackage]):
    """Runs the packages' CTranslate2 models in batches, on a thread."""

    spellings: ClassVar[Spellings] = {"zh-TW": ["zt"], "pt-BR": ["pb"], "fil": ["tl"]}

    def __init__(self, name: str, resources: Resources) -> None:
        settings = resources.settings.section(_ArgosSettings, name)
        super().__init__(name, resources, settings)
        # One thread loads and runs all of the models, so they need no locks.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._models: LRUCache[Direction, ArgosModel] = LRUCache(settings.loaded)
        self._batchers: dict[Direction, Batcher] = {}

    def find_on_disk(self, folder: Path) -> dict[Direction, ArgosPackage]:
        return argos_packages.find_on_disk(folder, self.install_folder)

    async def fetch_index(self, url: str) -> dict[Direction, ArgosPackage]:
        return await argos_packages.fetch_index(self.resources, url, self.install_folder)

    async def unpack(self, package: ArgosPackage, folder: Path) -> None:
        await argos_packages.unpack(self.resources, package, folder)

    async def run_model(self, direction: Direction, sentences: list[str]) -> Sequence[Hypotheses]:
        if direction not in self._batchers:
            self._batchers[direction] = Batcher(partial(self._run_batch, direction), self._thread)
        return await self._batchers[direction].translate(sentences)

    def _run_batch(self, direction: Direction, sentences: list[str]) -> Sequence[Hypotheses]:
        """Translates with one package, loading it if needed. Runs on the engine's thread."""
        if direction not in self._models:
            self._models[direction] = ArgosModel(self.packages[direction].folder)
        return self._models[direction].translate(sentences, direction.target)
