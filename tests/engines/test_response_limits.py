import gzip
import tracemalloc
from contextlib import suppress

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

GZIP = {"Content-Encoding": "gzip"}
MEGABYTE = b" " * 1_000_000


async def test_an_endless_body_is_cut_off(engines):
    sent = []

    async def handle(request):
        response = web.StreamResponse()
        await response.prepare(request)
        with suppress(ConnectionError):
            for _ in range(400):
                await response.write(MEGABYTE)
                sent.append(MEGABYTE)
        return response

    async with RawTestServer(handle, host="127.0.0.1") as server:
        answer = await (await engines("llm", LLM_URL=server.make_url(""))).one("Hello")

    assert "no usable answer" in str(answer.failure)
    assert len(sent) < 40


@pytest.mark.parametrize("layers", [1, 2])
async def test_a_gzip_bomb_fails_in_little_memory(engines, fake, layers):
    client = await engines("deepl")
    await client.text("Load everything first")
    body = MEGABYTE * 50
    for _ in range(layers):
        body = gzip.compress(body)
    fake["deepl"].reply = body
    fake["deepl"].headers = {"Content-Encoding": ", ".join(["gzip"] * layers)}

    tracemalloc.start()
    answer = await client.one("Hello")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert "no usable answer" in str(answer.failure)
    assert peak < 5_000_000


async def test_a_compressed_answer_is_read(engines, fake):
    fake["deepl"].reply = gzip.compress(b'{"translations": [{"text": "Hallo"}]}')
    fake["deepl"].headers = GZIP
    assert await (await engines("deepl")).text("Hello") == "Hallo"
