"""The `firefox` engine, which runs Mozilla's Firefox Translations models with fxtranslate."""

import asyncio
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar

from pydantic import PositiveInt

from bot.engines.base import Hypotheses, Resources
from bot.engines.codes import Spellings
from bot.engines.faults import Cause, Fault
from bot.engines.local import firefox_model, firefox_packages, routes
from bot.engines.local.firefox_model import ModelFiles
from bot.engines.local.firefox_packages import FirefoxPackage
from bot.engines.local.packaged import PackagedEngine, PackageSettings
from bot.engines.local.routes import Direction
from bot.errors import StarlingError
from bot.models.process import ModelProcess, ProcessDiedError
from bot.records import Pair
from bot.settings import Settings, Url

LIBRARY = "fxtranslate"
REGISTRY_URL = (
    "https://storage.googleapis.com/moz-fx-translations-data--303e-prod-translations-data"
    "/db/models.json"
)


class _FirefoxSettings(PackageSettings):
    url: Url = REGISTRY_URL
    workers: PositiveInt = 2  # processes; each uses one core, and loads its own models


class Firefox(PackagedEngine[FirefoxPackage]):
    """Runs the models in worker processes, since the library holds the GIL while it works."""

    spellings: ClassVar[Spellings] = {"zh-TW": ["zh_hant"], "nb": ["no", "nb"], "fil": ["tl"]}

    def __init__(self, name: str, resources: Resources) -> None:
        if not self.is_on(name, resources.settings):
            raise StarlingError("The library {library} is not installed.", library=LIBRARY)
        settings = resources.settings.section(_FirefoxSettings, name)
        super().__init__(name, resources, settings)
        self._max_loaded = settings.loaded
        self._workers = [ModelProcess() for _ in range(settings.workers)]
        # A stack, so that a further process starts only when the others are busy.
        self._idle_workers = list(self._workers)
        self._turns = asyncio.Semaphore(settings.workers)

    @classmethod
    def is_on(cls, name: str, settings: Settings) -> bool:
        return find_spec(LIBRARY) is not None

    def find_on_disk(self, folder: Path) -> dict[Direction, FirefoxPackage]:
        return firefox_packages.find_on_disk(folder)

    async def fetch_index(self, url: str) -> dict[Direction, FirefoxPackage]:
        return await firefox_packages.fetch_index(self.resources, url, self.install_folder)

    async def unpack(self, package: FirefoxPackage, folder: Path) -> None:
        await firefox_packages.unpack(self.resources, package, folder)

    async def run_model(self, direction: Direction, sentences: list[str]) -> Sequence[Hypotheses]:
        files = self.packages[direction].files
        pair = routes.to_pair(direction, self.spellings)
        # The library has no batches, so messages lose nothing by taking turns after each sentence.
        return [await self._run_sentence(files, pair, sentence) for sentence in sentences]

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))

    async def _run_sentence(self, files: ModelFiles, pair: Pair, sentence: str) -> Hypotheses:
        async with self._turns:
            worker = self._idle_workers.pop()
            try:
                return await worker.run(
                    firefox_model.translate, files, pair, sentence, self._max_loaded
                )
            except ProcessDiedError:  # killed, or ended by a panic in the library
                raise Fault(Cause.MALFORMED) from None
            finally:
                self._idle_workers.append(worker)
