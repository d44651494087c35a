import asyncio
import subprocess
import sys

import pytest
from prometheus_client import REGISTRY

from bot.engines import cache, supervisor
from bot.records import Pair, Phrase
from tests.fakes.engines import llm_reply

EXAMPLES = {"examples": (Phrase(Pair("en", "de"), "Order 4711", "Auftrag 4711"),)}


async def test_a_failing_engine_costs_only_its_own_row(engines, fake):
    fake["deepl"].status = 429
    fake["google"].translate = lambda *_: ""
    fake["azure"].delay = 1000
    client = await engines(
        "deepl",
        "google",
        "azure",
        "llm",
        "yandex",
        AZURE_DEADLINE=0.5,
        YANDEX_URL="http://127.0.0.1:9",
    )
    futures = client.start("Hello")
    assert (await futures.pop("llm")).texts == ("Übersetzt: Hello",)
    assert [str((await future).failure) for future in futures.values()] == [
        "deepl has too many requests. Try again shortly.",
        "google gave no usable answer. Try again later.",
        "azure did not answer in time. Try again later.",
        "yandex is down or can't be reached. Try again later, or check STARLING_YANDEX_URL.",
    ]


async def test_identical_requests_are_sent_once_and_survive_a_cancelled_caller(engines, fake):
    client = await engines("deepl")
    first, second = (client.start("Hello", chat=chat)["deepl"] for chat in (1, 2))
    first.cancel()
    assert (await second).texts == (await client.one("Hello", chat=3)).texts != ()
    assert len(fake["deepl"].requests) == 1


async def test_the_cache_tells_formality_and_variants_apart(engines, fake):
    client = await engines("deepl")
    for formality in ("informal", "formal", "default"):
        await client.one("Can you send it?", formality=formality)
    await client.one("Can you send it?", "pt")
    await client.one("Can you send it?", "pt-BR")
    sent = [request.body.get("formality") for request in fake["deepl"].requests]
    assert sent == ["prefer_less", "prefer_more", None, None, None]


async def test_a_personalised_answer_stays_in_its_chat(engines, fake):
    client = await engines("llm", LLM_OWN="true")
    fake["llm"].reply = llm_reply("Auftrag 4711")
    await client.one("Order", chat=1, job=EXAMPLES)
    fake["llm"].reply = llm_reply("Bestellung")
    assert await client.text("Order", chat=2) == "Bestellung"
    assert await client.text("Order", chat=3, job=EXAMPLES) == "Bestellung"
    assert await client.text("Order", chat=1, job=EXAMPLES) == "Auftrag 4711"


async def test_forgetting_reaches_the_cache_and_pending_requests(engines, fake):
    client = await engines("deepl")
    await client.one("Cached", chat=1)
    await client.one("Kept", chat=2)
    pending = client.start("Pending", chat=1)["deepl"]
    client.pool.forget(1)
    await pending
    fake["deepl"].requests.clear()
    for text in ("Cached", "Kept", "Pending"):
        await client.one(text, chat=3)
    assert [request.texts for request in fake["deepl"].requests] == [["Cached"], ["Pending"]]


async def test_the_cache_is_bounded(engines, fake, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2_500)
    client = await engines("deepl")
    for text in ("One", "Two", "Three", "Three", "One"):
        await client.one(text)
    assert len(fake["deepl"].requests) == 4


async def test_an_engine_in_cooldown_serves_its_cache_and_can_still_be_checked(engines, fake):
    client = await engines("deepl")
    await client.one("Hello")
    fake["deepl"].status = 456
    assert "quota" in str((await client.one("Bye")).failure)
    fake["deepl"].status = 200
    assert (await client.one("Bye")).failure
    assert await client.text("Hello")
    for _ in range(2):
        assert (await client.pool.check())[0].texts
    assert len(fake["deepl"].requests) == 4


@pytest.mark.parametrize(
    ("status", "header", "is_ready"),
    [
        (429, "0", True),
        (429, "120", False),
        (429, "Wed, 21 Oct 2015 07:28:00 GMT", True),
        (429, "soon", False),
        (503, "", False),
        (500, "", True),
    ],
)
async def test_retry_after_sets_the_cooldown(engines, fake, status, header, is_ready):
    fake["deepl"].status, fake["deepl"].headers = status, {"Retry-After": header}
    client = await engines("deepl")
    await client.one("Hello")
    assert (client.status().not_ready_reason is None) == is_ready


async def test_running_and_waiting_requests_are_limited(engines, fake, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_WAITING", 8)
    fake["deepl"].delay = 0.05
    client = await engines("deepl", DEEPL_CONCURRENCY=3)
    answers = await asyncio.gather(*(client.one(f"Text {n}") for n in range(10)))
    assert [bool(answer.texts) for answer in answers] == [True] * 8 + [False] * 2
    assert fake["deepl"].most_running == 3
    assert client.status().not_ready_reason is None


async def test_five_hundred_chats_at_once_are_all_answered(engines, fake):
    client = await engines("deepl")
    texts = await asyncio.gather(*(client.text(f"Text {n}", chat=n) for n in range(500)))
    assert texts == [f"Übersetzt: Text {n}" for n in range(500)]
    assert fake["deepl"].listings == 1


async def test_text_without_words_reaches_no_engine(engines, fake):
    client = await engines("deepl")
    assert await client.text("https://a.org 👍🏽 +1") == "https://a.org 👍🏽 +1"
    assert not fake["deepl"].requests


async def test_latency_and_errors_are_recorded(engines, fake):
    client = await engines("llm_metered")
    await client.one("Hello")
    fake["llm_metered"].status = 401
    await client.one("Bye")
    labels = {"engine": "llm_metered"}
    assert REGISTRY.get_sample_value("starling_engine_seconds_count", labels) == 1
    assert REGISTRY.get_sample_value("starling_engine_errors_total", labels | {"cause": "key"}) == 1


async def test_the_standard_proxy_variable_is_honoured(engines, fake, monkeypatch):
    monkeypatch.setenv("http_proxy", fake.url)
    monkeypatch.setenv("no_proxy", "")
    client = await engines("deepl", DEEPL_URL="http://127.0.0.1:9/deepl")
    assert await client.text("Hello") == "Übersetzt: Hello"


def test_opening_imports_no_model_library(environment, tmp_path):
    script = """
import asyncio, sys
from bot import settings
from bot.accounts.usage import Ledger
from bot.engines.pool import open_pool

async def main():
    async with open_pool(settings.load(), Ledger(None), print, None) as pool:
        print(*pool.names, *{"ctranslate2", "huggingface_hub", "sacremoses"} & set(sys.modules))

asyncio.run(main())
"""
    variables = environment | {"STARLING_ENGINES": "argos,t5"}
    said = subprocess.check_output([sys.executable, "-c", script], env=variables, cwd=tmp_path)
    assert said.split() == [b"argos", b"t5"]
