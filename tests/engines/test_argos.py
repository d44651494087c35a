import asyncio
import io
import zipfile
from unittest.mock import Mock

import ctranslate2
import pytest

from bot.engines import fetching
from bot.engines.local import argos_packages
from bot.engines.local.argos_model import ArgosModel
from bot.records import Pair
from tests.fakes import argos

FRENCH = {"lait": ["milk"]}


def changed(archive, add=(), drop=""):
    """Returns a copy of a zip file with further members, or without those that end in `drop`."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            if not (drop and name.endswith(drop)):
                new.writestr(name, old.read(name))
        for name in add:
            new.writestr(name, "x")
    return result.getvalue()


@pytest.mark.parametrize("kind", [{}, {"tokeniser": "bpe"}, {"prefixed": True}])
async def test_each_kind_of_package_translates(engines, index, tmp_path, kind):
    words = {"Good": ["Bon", "Beau"], "milk": ["lait"]}
    index.archives["en", "fr"] = argos.zipped(argos.build(tmp_path, "en", "fr", words, **kind))
    answer = await (await engines("argos")).one("Good milk, Tom. Good my_file!", "fr")
    assert answer.texts[0].replace(" ", "") == "Bonlait,Tom.Bonmy_file!"
    assert answer.texts[1].startswith("Beau lait, Tom. Beau")


async def test_a_model_keeps_the_type_that_it_was_saved_in(engines, monkeypatch):
    spy = Mock(wraps=ctranslate2.Translator)
    monkeypatch.setattr(ctranslate2, "Translator", spy)
    await (await engines("argos")).text("milk")
    assert spy.call_args.kwargs["compute_type"] == "default"


async def test_a_package_is_fetched_once_and_then_needs_no_index(engines, index):
    client = await engines("argos")
    await asyncio.gather(client.text("milk"), client.text("Good"))
    assert index.requests == ["/index.json", "/dead-mirror", "/en_de"]
    assert await (await engines("argos")).text("milk") == "Milch"
    assert len(index.requests) == 3


async def test_the_bot_does_not_wait_for_a_download(engines, index, monkeypatch):
    monkeypatch.setattr(fetching, "SHORT_WAIT_SECONDS", 0)
    index.may_send.clear()
    client = await engines("argos", "deepl")
    answers = await client.all("milk", wait_for_downloads=False)
    while "/en_de" not in index.requests:  # it goes on with no further message
        await asyncio.sleep(0.01)
    assert str(answers["argos"].failure) == "argos is fetching its model. Try again shortly."
    assert answers["deepl"].texts
    assert client.pool.status(Pair("en", "de"))[0].not_ready_reason == answers["argos"].failure
    index.may_send.set()
    assert (await client.all("milk"))["argos"].texts[0] == "Milch"
    assert (index.requests.count("/en_de"), client.alerts) == (1, [])


async def test_warming_fetches_in_the_background(engines, index):
    client = await engines("argos", "deepl")
    client.pool.warm_up(Pair("en", "de"))
    while "/en_de" not in index.requests:
        await asyncio.sleep(0.01)
    assert (await client.all("milk"))["argos"].texts


async def test_an_unreachable_index_is_tried_and_reported_once(engines, index):
    index.is_up = False
    client = await engines("argos")
    failures = {(await client.one(text)).failure for text in ("One", "Two", "Three")}
    assert list(failures) == client.alerts == [client.status().not_ready_reason]
    assert index.requests == ["/index.json"]
    index.is_up = True
    assert (await client.pool.check())[0].texts


async def test_a_failed_download_is_tried_again_later(engines, index, english_german, monkeypatch):
    monkeypatch.setattr(fetching, "RETRY_SECONDS", 0)
    index.archives["en", "de"] = english_german[:-100]
    client = await engines("argos")
    assert (await client.one("milk")).failure
    index.archives["en", "de"] = english_german
    assert await client.text("milk") == "Milch"


async def test_other_pairs_go_through_english_with_few_models_loaded(
    engines, index, tmp_path, monkeypatch
):
    for pair, words in {("fr", "en"): FRENCH, ("en", "pb"): {"milk": ["leite"]}}.items():
        index.archives[pair] = argos.zipped(argos.build(tmp_path, *pair, words))
    loads = []

    def load(folder):
        loads.append(folder.name)
        return ArgosModel(folder)

    monkeypatch.setattr("bot.engines.local.argos.ArgosModel", load)
    client = await engines("argos", ARGOS_LOADED=2)
    assert await client.text("lait", "de-AT", "fr") == "Milch"
    assert await client.text("lait", "pt-BR", "fr") == "leite"
    assert await client.text("milk") == "Milch"
    assert loads == ["fr-en", "en-de", "en-pb", "en-de"]


async def test_the_operators_folder_needs_no_index(
    engines, index, tmp_path, english_german, caplog
):
    own = tmp_path / "own"
    argos.build(own, "fr", "en", FRENCH)
    (own / "german.argosmodel").write_bytes(english_german)
    (own / "broken.argosmodel").write_text("not a zip")
    client = await engines("argos", ARGOS_DIR=own)
    assert await client.text("lait", "de", "fr") == "Milch"
    assert not index.requests
    assert "broken.argosmodel" in caplog.text


async def test_only_the_expected_files_are_unpacked(engines, index, english_german, tmp_path):
    strays = ["top/../../stray", "top/model/../../../stray", "top/stanza/stray"]
    index.archives["en", "de"] = changed(english_german, add=strays)
    assert await (await engines("argos")).text("milk") == "Milch"
    assert not list(tmp_path.rglob("stray"))


@pytest.mark.parametrize("fault", ["model.bin", "sentencepiece.model", "metadata.json", "size"])
async def test_a_bad_package_leaves_nothing(
    engines, index, english_german, tmp_path, monkeypatch, fault
):
    if fault == "size":
        monkeypatch.setattr(argos_packages, "MAX_BYTES", len(english_german) + 1)
    else:
        index.archives["en", "de"] = changed(english_german, drop=fault)
    assert "could not download" in str((await (await engines("argos")).one("milk")).failure)
    assert not list((tmp_path / "models" / "argos").iterdir())
