import asyncio
from contextlib import AsyncExitStack

import pytest

from bot import settings
from bot.accounts.usage import Ledger
from bot.engines.answers import Job
from bot.engines.pool import open_pool
from bot.models.progress import DownloadProgress
from bot.records import Pair, Request
from tests.fakes import argos, firefox
from tests.fakes.engines import FakeEngines

LOCAL = ("firefox", "argos", "t5", "apertium")
ENGLISH_GERMAN = {"Good": ["Guten", "Schönen"], "morning": ["Morgen"], "milk": ["Milch"]}


class PoolClient:
    """Asks a pool in few words. `alerts` collects the notes that it sends to the operator."""

    def __init__(self, pool, alerts):
        self.pool = pool
        self.alerts = alerts

    def start(
        self, text, to="de", source="en", *, wait_for_downloads=True, chat=1, job=None, **request
    ):
        """Returns each engine's future answer. `job` and `request` hold further fields."""
        job = Job(Request(text, Pair(source, to), **request), chat, **(job or {}))
        return self.pool.ask(job, self.pool.names, wait_for_downloads)

    async def all(self, *arguments, **options):
        answers = await asyncio.gather(*self.start(*arguments, **options).values())
        return {answer.engine: answer for answer in answers}

    async def one(self, *arguments, **options):
        (answer,) = (await self.all(*arguments, **options)).values()
        return answer

    async def text(self, *arguments, **options):
        answer = await self.one(*arguments, **options)
        assert answer.failure is None
        return answer.texts[0]

    def status(self, to="de", source="en"):
        (status,) = self.pool.status(Pair(source, to))
        return status


@pytest.fixture
async def fake():
    async with FakeEngines() as server:
        yield server


@pytest.fixture(scope="session")
def english_german(tmp_path_factory):
    return argos.zipped(argos.build(tmp_path_factory.mktemp("argos"), "en", "de", ENGLISH_GERMAN))


@pytest.fixture
async def index(english_german):
    async with argos.FakeIndex() as server:
        server.archives["en", "de"] = english_german
        yield server


@pytest.fixture
async def registry():
    async with firefox.FakeRegistry() as server:
        server.add("en", "de", {word: best for word, (best, *_) in ENGLISH_GERMAN.items()})
        yield server


@pytest.fixture
async def engines(fake, index, registry, database, tmp_path):
    """Opens a pool: `await engines("deepl", "t5", DEEPL_BUDGET=100)`. None unsets a setting."""
    async with AsyncExitStack() as stack:

        async def opened(*names, progress=False, **changes):
            hosted = [name for name in names if name not in LOCAL]
            variables = fake.environment(*hosted)
            variables |= {"STARLING_ENGINES": ",".join(names), "STARLING_ARGOS_URL": index.url}
            variables["STARLING_FIREFOX_URL"] = registry.url
            if "t5" not in names:  # t5 is converted only once, into the usual models folder
                variables["STARLING_MODELS_DIR"] = str(tmp_path / "models")
            for name, value in changes.items():
                variables[f"STARLING_{name}"] = "" if value is None else str(value)
            alerts = []
            pool = open_pool(
                settings.load(variables),
                Ledger(database),
                alerts.append,
                DownloadProgress(show_bars=progress),
            )
            return PoolClient(await stack.enter_async_context(pool), alerts)

        yield opened
