import os
import subprocess
import sys

import hypothesis
import pytest

from bot.corpus.database import open_database
from bot.service import chats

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
    """For a `starling` process: none of the developer's settings, and nothing beyond loopback."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("STARLING_")}
    return inherited | {
        "STARLING_DATA_DIR": str(tmp_path / "data"),
        "STARLING_ENGINES": "memory",
        "STARLING_ARGOS_URL": "http://127.0.0.1:9/index.json",
        "STARLING_TELEGRAM_URL": "http://127.0.0.1:9",
    }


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
