from contextlib import AsyncExitStack

import pytest_asyncio

from tests.fakes.world import running


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def world(tmp_path_factory):
    """One bot for a whole module; each test brings people of its own."""
    async with running(tmp_path_factory.mktemp("world")) as world:
        yield world


@pytest_asyncio.fixture(loop_scope="module")
async def launch(tmp_path):
    """Starts a bot for a test that needs other settings, or breaks something."""
    async with AsyncExitStack() as stack:
        yield lambda **options: stack.enter_async_context(running(tmp_path, **options))
