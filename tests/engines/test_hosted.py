"""What is particular to each hosted service. test_contract.py has what they share."""

import asyncio

import pytest

from bot.records import Term
from tests.fakes.engines import llm_reply, mymemory_reply

TERMS = (Term("ticket", "Vorgang"), Term("Starling", "Starling"))
WARNING = "MYMEMORY WARNING: YOU USED ALL AVAILABLE FREE TRANSLATIONS FOR TODAY."
SIMILAR = {"segment": "Hello Bob", "translation": "Hallo Bob"}


@pytest.mark.parametrize(
    ("name", "status", "reply", "said"),
    [
        ("deepl", 456, {}, "quota"),
        ("deepl", 529, {}, "too many"),
        ("deepl", 301, {}, "not set up right"),
        ("google", 403, {"error": {"message": "User Rate Limit Exceeded"}}, "too many"),
        ("google", 403, {"error": {"message": "Daily Limit Exceeded"}}, "quota"),
        ("azure", 403, {"error": {"code": 403001}}, "quota"),
        ("libretranslate", 400, {"error": "Please get an API key"}, "refused the key"),
        ("baidu", 200, {"error_code": 54004}, "quota"),
        ("baidu", 200, {"error_code": "54003"}, "too many"),
        ("baidu", 200, {"error_code": "52002"}, "is down"),
        ("mymemory", 200, mymemory_reply(WARNING), "quota"),
        ("mymemory", 200, mymemory_reply("PLEASE SELECT SOMETHING", "403"), "no usable"),
        ("mymemory", 200, mymemory_reply("Hallo Bob", matches=[SIMILAR]), "would not"),
        ("mymemory", 429, {}, "quota"),
        ("llm", 429, {"error": {"code": "insufficient_quota"}}, "quota"),
        ("llm", 404, {}, "STARLING_LLM_*"),
        ("llm", 200, llm_reply("Hal", "length"), "would not"),
        ("llm", 200, llm_reply(None, refusal="No."), "would not"),
        ("llm", 200, llm_reply(None), "no usable"),
    ],
)
async def test_an_error_is_read_as_the_service_means_it(engines, fake, name, status, reply, said):
    fake[name].status, fake[name].reply = status, reply
    answer = await (await engines(name)).one("Hello")
    assert not answer.texts
    assert said in str(answer.failure)


async def test_a_message_about_a_quota_is_not_taken_for_a_notice(engines, fake):
    client = await engines("deepl")
    assert await client.text("It says: quota exceeded")
    fake["deepl"].translate = lambda *_: "Quota exceeded"
    assert await client.text("Kontingent überschritten", "en", "de")


@pytest.mark.parametrize("name", ["deepl", "google", "azure", "libretranslate", "yandex"])
async def test_it_translates_without_its_language_list(engines, fake, name):
    fake[name].has_list = False
    client = await engines(name)
    assert await client.text("Hello", "pt-BR")
    assert await client.text("Hallo", "en", "de-AT")
    assert fake[name].listings == 1


async def test_mymemory_prefers_an_exact_match_to_a_similar_one(engines, fake):
    exact = {"segment": "hello", "translation": "Hallo"}
    fake["mymemory"].reply = mymemory_reply("Hallo Bob", matches=[SIMILAR, exact])
    assert await (await engines("mymemory")).text("Hello") == "Hallo"


async def test_mymemorys_limit_is_in_bytes(engines, fake):
    fake["mymemory"].translate = lambda text, *_: text
    text = "我们明天见面" * 100
    assert await (await engines("mymemory")).text(text, "ja", "zh") == text


async def test_the_glossary_reaches_the_engines_that_take_it(engines, fake):
    client = await engines("yandex", "azure", "llm", AZURE_REGION="westeurope")
    await client.all("Your Starling ticket is closed", terms=TERMS)
    yandex, azure, llm = (fake[name].requests[0] for name in client.pool.names)
    pairs = yandex.body["glossaryConfig"]["glossaryData"]["glossaryPairs"]
    assert pairs == [{"sourceText": "ticket", "translatedText": "Vorgang"}]
    assert azure.texts == ["Your [0] ticket is closed"]  # it takes only names
    assert azure.headers["Ocp-Apim-Subscription-Region"] == "westeurope"
    assert '{"ticket": "Vorgang"}' in llm.body["messages"][0]["content"]


@pytest.mark.parametrize("ending", ["", ", @anna_k"])
async def test_azure_gets_the_glossarys_names(engines, fake, ending):
    fake["azure"].translate = lambda text, *_: text
    terms = (Term("Black & White", "Schwarzweiß"),)
    translation = await (await engines("azure")).text(f"Try Black & White{ending}", terms=terms)
    assert translation == f"Try Schwarzweiß{ending}"


async def test_azures_refusal_names_the_region_too(engines, fake):
    fake["azure"].region = "westeurope"
    assert "STARLING_AZURE_REGION" in str((await (await engines("azure")).one("Hello")).failure)
    assert await (await engines("azure", AZURE_REGION="westeurope")).text("Hello")


async def test_deepl_gets_well_formed_xml_whatever_the_message_holds(engines):
    assert await (await engines("deepl")).text("Ring \x07 @anna_k & <me")


async def test_baidu_keeps_to_the_free_tiers_rate_by_default(engines, fake):
    fake["baidu"].min_interval = 0.99
    client = await engines("baidu", BAIDU_QPS=None)
    assert all(await asyncio.gather(client.text("One"), client.text("Two")))
