import asyncio
import io
import zipfile

import pytest

from bot.engines import fetching
from bot.engines.local import argos as argos_engine
from bot.engines.local import argos_packages
from bot.records import Pair
from tests.fakes import argos

FRENCH = {"lait": ["milk"]}


def changed(archive, add=(), drop=""):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(result, "w") as new:
        for name in old.namelist():
            if not (drop and name.endswith(drop)):
                new.writestr(name, old.read(name))
        for name in add:
            new.writestr(name, "x")
    return result.getvalue()


@pytest.mark.parametrize("kind", [{}, {"tokeniser": "bpe"}, {"prefixed": True}])
async def test_each_kind_of_package(engines, index, tmp_path, kind):
    words = {"Good": ["Bon", "Beau"], "milk": ["lait"]}
    index.archives["en", "fr"] = argos.zipped(argos.build(tmp_path, "en", "fr", words, **kind))
    answer = await (await engines("argos")).one("Good milk, Tom. Good my_file!", "fr")
    assert answer.texts[0].replace(" ", "") == "Bonlait,Tom.Bonmy_file!"
    assert answer.texts[1].startswith("Beau lait, Tom. Beau")


async def test_a_package_is_fetched_once_and_then_needs_no_index(engines, index):
    asker = await engines("argos")
    await asyncio.gather(asker.text("milk"), asker.text("Good"))
    assert index.requests == ["/index.json", "/dead-mirror", "/en_de"]
    assert await (await engines("argos")).text("milk") == "Milch"
    assert len(index.requests) == 3


async def test_the_bot_does_not_wait_for_a_download(engines, index, monkeypatch):
    monkeypatch.setattr(fetching, "BRIEF_SECONDS", 0)
    index.may_send.clear()
    asker = await engines("argos", "deepl")
    answers = await asker.all("milk", patient=False)
    while "/en_de" not in index.requests:  # it goes on with no further message
        await asyncio.sleep(0.01)
    assert str(answers["argos"].failure) == "argos is fetching its model. Try again shortly."
    assert answers["deepl"].texts
    assert asker.pool.status(Pair("en", "de"))[0].state == "preparing"
    index.may_send.set()
    assert (await asker.all("milk"))["argos"].texts[0] == "Milch"
    assert (index.requests.count("/en_de"), asker.told) == (1, [])


async def test_warming_fetches_in_the_background(engines, index):
    asker = await engines("argos", "deepl")
    asker.pool.warm(Pair("en", "de"))
    while "/en_de" not in index.requests:
        await asyncio.sleep(0.01)
    assert (await asker.all("milk"))["argos"].texts


async def test_an_unreachable_index_is_tried_and_reported_once(engines, index):
    index.is_up = False
    asker = await engines("argos")
    failures = {(await asker.one(text)).failure for text in ("One", "Two", "Three")}
    assert list(failures) == asker.told == [asker.status().detail]
    assert index.requests == ["/index.json"]
    index.is_up = True
    assert (await asker.pool.check())[0].texts


async def test_a_failed_download_is_tried_again_later(engines, index, english_german, monkeypatch):
    monkeypatch.setattr(fetching, "RETRY_SECONDS", 0)
    index.archives["en", "de"] = english_german[:-100]
    asker = await engines("argos")
    assert (await asker.one("milk")).failure
    index.archives["en", "de"] = english_german
    assert await asker.text("milk") == "Milch"


async def test_other_pairs_go_through_english_with_few_models_loaded(
    engines, index, tmp_path, monkeypatch
):
    for leg, words in {("fr", "en"): FRENCH, ("en", "pb"): {"milk": ["leite"]}}.items():
        index.archives[leg] = argos.zipped(argos.build(tmp_path, *leg, words))
    loads, load = [], argos_engine.ArgosModel
    monkeypatch.setattr(argos_engine, "ArgosModel", lambda f: loads.append(f.name) or load(f))
    asker = await engines("argos", ARGOS_LOADED=2)
    assert await asker.text("lait", "de-AT", "fr") == "Milch"
    assert await asker.text("lait", "pt-BR", "fr") == "leite"
    assert await asker.text("milk") == "Milch"
    assert loads == ["fr-en", "en-de", "en-pb", "en-de"]


async def test_the_operators_folder_needs_no_index(
    engines, index, tmp_path, english_german, caplog
):
    own = tmp_path / "own"
    argos.build(own, "fr", "en", FRENCH)
    (own / "german.argosmodel").write_bytes(english_german)
    (own / "broken.argosmodel").write_text("not a zip")
    asker = await engines("argos", ARGOS_DIR=own)
    assert await asker.text("lait", "de", "fr") == "Milch"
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
