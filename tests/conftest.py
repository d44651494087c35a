import subprocess
import sys

import hypothesis
import pytest

from tests.fakes.people import isolated
from tests.helpers import opened

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
async def service(tmp_path):
    async with opened(tmp_path) as service:
        yield service


@pytest.fixture
def database(service):
    return service.database


@pytest.fixture
async def chat(service):
    return await service.chats.get("test")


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
