import pytest

from bot.errors import StarlingError
from bot.records import Pair


async def test_only_local_engines_run_until_another_is_configured(engines, index, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "stray")
    monkeypatch.setenv("PATH", "")
    local = ("firefox", "argos", "t5")
    assert (await engines(MYMEMORY_KEY="k", DEEPL_URL=index.url)).pool.names == local
    client = await engines(DEEPL_KEY="k", LIBRETRANSLATE_URL=index.url, LLM_BIG_ONE_URL=index.url)
    assert client.pool.names == ("deepl", "libretranslate", *local, "llm_big_one")
    assert not index.requests


async def test_named_engines_are_the_only_ones(engines):
    client = await engines(ENGINES="memory, MyMemory,rules,mymemory", DEEPL_KEY="k")
    assert client.pool.names == ("mymemory",)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ENGINES": "depl"}, "no engine “depl”. The engines are: deepl, "),
        ({"ENGINES": "llm_a#2"}, "no engine"),
        ({"ENGINES": "deepl"}, "needs the setting STARLING_DEEPL_KEY"),
        ({"ENGINES": "llm"}, "needs the setting STARLING_LLM_KEY"),
        ({"ENGINES": "apertium"}, "apertium is not installed"),
        ({"LLM_KEY": "k"}, "needs the setting STARLING_LLM_MODEL"),
        ({"BAIDU_KEY": "k"}, "needs the setting STARLING_BAIDU_APP_ID"),
        ({"DEEPL_KEY": "“k”"}, "STARLING_DEEPL_KEY is not valid"),
        ({"DEEPL_KEY": "k", "DEEPL_BUDGET": "-1"}, "STARLING_DEEPL_BUDGET is not valid"),
        ({"T5_CONCURRENCY": "0"}, "STARLING_T5_CONCURRENCY is not valid"),
        ({"LLM_URL": "localhost"}, "STARLING_LLM_URL is not valid"),
        ({"FIREFOX_DIR": "missing"}, "STARLING_FIREFOX_DIR is not valid"),
        ({"FIREFOX_WORKERS": "0"}, "STARLING_FIREFOX_WORKERS is not valid"),
        ({"ARGOS_DIR": "missing"}, "STARLING_ARGOS_DIR is not valid"),
    ],
)
async def test_a_bad_setting_is_named(engines, monkeypatch, changes, message):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(StarlingError, match=message):
        await engines(**changes)


@pytest.mark.parametrize(
    ("name", "url", "own", "third_party"),
    [
        ("llm", "https://llm.example", None, True),
        ("llm", "https://llm.example", "true", False),
        ("llm", "http://localhost:9", None, True),  # with a key, it may be a gateway
        ("llm", "http://localhost:9", "true", False),
        ("llm", "http://localhost:9", "false", True),
        ("libretranslate", "http://[::1]:9", None, False),
        ("deepl", "http://localhost:9", "true", True),
    ],
)
async def test_who_counts_as_a_third_party(engines, name, url, own, third_party):
    client = await engines(name, **{f"{name.upper()}_URL": url, f"{name.upper()}_OWN": own})
    assert client.pool.status(Pair("en", "de"))[0].third_party == third_party
