import subprocess
import sys

import hypothesis
import pytest

from bot.corpus.database import open_database
from bot.service import chats
from tests.fakes.people import isolated

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path / "data") as opened:
        yield opened


@pytest.fixture
async def chat(database):
    return await chats.get(database, "test")


@pytest.fixture
def environment(tmp_path):
    return isolated(tmp_path)


@pytest.fixture
def starling(environment, tmp_path):
    """Runs the real command: `starling("rank", input="…", STARLING_ENGINES="t5")`."""

    def run(*arguments, input="", **variables):
        return subprocess.run(
            [sys.executable, "-m", "bot", *map(str, arguments)],
            input=input,
            env=environment | variables,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )

    return run
