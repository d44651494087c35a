import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.engines.local.batching import MAX_SENTENCES, Batcher


@pytest.fixture
def batches():
    return []


@pytest.fixture
def batcher(batches):
    def work(texts):
        batches.append(texts)
        if "bad" in texts:
            raise ValueError
        return [[text.upper()] for text in texts]

    with ThreadPoolExecutor(1) as thread:
        yield Batcher(work, thread)


async def test_one_message_runs_at_once_and_concurrent_ones_share_a_batch(batcher, batches):
    assert await batcher.translate(["a"]) == [["A"]]
    results = await asyncio.gather(batcher.translate(["b", "c"]), batcher.translate(["d"]))
    assert results == [[["B"], ["C"]], [["D"]]]
    assert batches == [["a"], ["b", "d", "c"]]


async def test_a_long_message_delays_no_short_one_and_stops_when_cancelled(batcher, batches):
    long = asyncio.create_task(batcher.translate(["x"] * MAX_SENTENCES * 10))
    await asyncio.create_task(batcher.translate(["short"]))
    long.cancel()
    await batcher.translate(["next"])
    assert "short" in batches[0]
    assert len(batches) <= 3


async def test_a_failure_reaches_its_callers_and_the_next_batch_runs(batcher):
    with pytest.raises(ValueError):
        await batcher.translate(["bad"])
    assert await batcher.translate(["good"]) == [["GOOD"]]
