"""The real fxtranslate, on models that translate word by word."""

import asyncio
import gzip
import multiprocessing
import random
import shutil
import sys

import pytest

from bot.engines.local import downloads, firefox_packages
from bot.errors import StarlingError
from tests.fakes import firefox

FRENCH = {"milk": "lait"}


@pytest.fixture
def workers():
    """Returns the processes that have started during the test, and still run."""
    earlier = set(multiprocessing.active_children())
    return lambda: set(multiprocessing.active_children()) - earlier


def write(folder, files, gzipped=False):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if gzipped:
            (folder / f"{name}.gz").write_bytes(gzip.compress(content))
        else:
            (folder / name).write_bytes(content)


async def test_a_model_is_fetched_once_and_then_works_offline(engines, registry):
    client = await engines("firefox")
    assert await asyncio.gather(client.text("milk"), client.text("Good")) == ["Milch", "Guten"]
    assert len(registry.requests) == 3  # the registry, the model and the vocabulary
    assert await (await engines("firefox")).text("Good milk, Tom!") == "Guten Milch, Tom!"
    assert len(registry.requests) == 3


async def test_the_best_released_model_is_chosen(engines, registry):
    registry.add("en", "fr", {"milk": "tiny"}, "tiny")
    registry.add("en", "fr", FRENCH, "base-memory", "Release Desktop")
    registry.add("en", "fr", {"milk": "tiny"}, "tiny", "Release Android")
    registry.add("en", "fr", {"milk": "nightly"}, status="Nightly")
    del registry.add("en", "fr", {"milk": "unverified"})["files"]["model"]["uncompressedHash"]
    registry.add("en", "es", {"milk": "leche"}, status=None)
    registry.models["odd"] = [None, {"sourceLanguage": 1}]
    client = await engines("firefox")
    assert await client.text("milk", "fr") == "lait"
    assert "does not have" in str((await client.one("milk", "es")).failure)


async def test_other_pairs_go_through_english_and_keep_their_script(engines, registry):
    registry.add("fr", "en", {"lait": "milk"})
    registry.add("en", "zh", {"milk": "鲜奶"}, split=True)
    registry.add("en", "zh_hant", {"milk": "鮮奶"}, split=True)
    for _ in ("from the registry", "from the disk"):
        client = await engines("firefox")
        assert await client.text("@anna_k lait", "de-AT", "fr-CA") == "@anna_k Milch"
        assert await client.text("lait", "zh-TW", "fr") == "鮮奶"
        assert await client.text("lait", "zh-CN", "fr") == "鲜奶"
        registry.is_up = False


async def test_only_so_many_models_stay_loaded(engines, registry, tmp_path):
    for target in ("fr", "es"):
        registry.add("en", target, FRENCH)
    client = await engines("firefox", FIREFOX_LOADED=2)
    for target in ("de", "fr", "es"):
        await client.text("milk", target)
    shutil.rmtree(tmp_path / "models")
    answers = [await client.one("More milk", target) for target in ("es", "fr", "de")]
    assert [bool(answer.texts) for answer in answers] == [True, True, False]


async def test_a_sentence_of_any_length_is_not_cut(engines):
    client = await engines("firefox")
    choose = random.Random(0)
    for count in (20, 40, 60, 300):
        words = choose.choices(["milk", "abcdefgh", "x,", "1234", "@anna_k", "ж"], k=count)
        text = " ".join(["Start", *words])
        assert await client.text(text) == text.replace("milk", "Milch")


async def test_markers_survive_a_model_that_loses_them(engines, registry):
    registry.add("en", "fr", FRENCH, tokens={"[": "("})
    client = await engines("firefox")
    assert await client.text("milk @anna_k milk 😅 milk", "fr") == "lait @anna_k lait 😅 lait"


@pytest.mark.parametrize("gzipped", [False, True])
@pytest.mark.parametrize("layout", ["", "{}{}", "{}-{}", "models/{}-{}/run_1/exported"])
async def test_the_operators_folder_needs_no_registry(engines, registry, tmp_path, layout, gzipped):
    own = tmp_path / "own"
    files = firefox.build("fr", "en", {"lait": "milk"})
    write(own / layout.format("fr", "en"), files, gzipped)
    files = firefox.build("en", "zh_hant", {"milk": "鮮奶"}, split=True)
    write(own / layout.format("en", "zh_hant"), files, gzipped)
    client = await engines("firefox", FIREFOX_DIR=own)
    assert await client.text("lait", "zh-TW", "fr") == "鮮奶"
    assert (await client.pool.check())[0].texts
    assert not registry.requests


async def test_a_model_without_its_vocabulary_is_skipped(engines, tmp_path, caplog):
    write(tmp_path / "own", firefox.build("en", "fr", FRENCH) | {"model.ende.bin": b""})
    assert await (await engines("firefox", FIREFOX_DIR=tmp_path / "own")).text("milk") == "Milch"
    assert "model.ende.bin" in caplog.text


@pytest.mark.parametrize("fault", ["hash", "size", "cut", "no gzip", "missing", "too large"])
async def test_a_bad_download_leaves_nothing(engines, registry, tmp_path, monkeypatch, fault):
    files = registry.models["en-de"][0]["files"]
    vocabulary = files["vocab"]["path"]
    match fault:
        case "hash":
            files["model"]["uncompressedHash"] = "0" * 64
        case "size":
            files["model"]["uncompressedSize"] += 1
        case "cut":
            registry.files[vocabulary] = registry.files[vocabulary][:-4]
        case "no gzip":
            registry.files[vocabulary] = b"<html>Welcome to the hotel</html>"
        case "missing":
            del registry.files[vocabulary]
        case "too large":
            monkeypatch.setattr(firefox_packages, "MAX_BYTES", 2**20)
            registry.files[vocabulary] = gzip.compress(bytes(2**21))
    assert "could not download" in str((await (await engines("firefox")).one("milk")).failure)
    assert not list((tmp_path / "models" / "firefox").iterdir())


async def test_a_silent_registry_is_waited_for_once(engines, registry, monkeypatch):
    monkeypatch.setattr(downloads, "INDEX_SILENCE_SECONDS", 0.5)
    registry.may_answer.clear()
    client = await engines("firefox", "deepl")
    for text in ("One", "Two"):
        answers = await client.all(text)
        assert "could not download" in str(answers["firefox"].failure)
        assert answers["deepl"].texts
    assert len(registry.requests) == len(client.alerts) == 1


@pytest.mark.parametrize("length", [0, 100, 100_000])
async def test_a_damaged_model_is_named(engines, tmp_path, length):
    files = firefox.build("en", "fr", FRENCH)
    files["model.enfr.intgemm.alphas.bin"] = files["model.enfr.intgemm.alphas.bin"][:length]
    write(tmp_path / "own", files)
    client = await engines("firefox", FIREFOX_DIR=tmp_path / "own")
    assert "can't load its model" in str((await client.one("milk", "fr")).failure)


async def test_a_panic_costs_one_message_and_prints_nothing(engines, registry, capfd):
    registry.add("en", "fr", FRENCH, without="decoder_l1_ffn_ffn_ln_scale")
    registry.add("en", "es", FRENCH, without="decoder_l1_ffn_W1")
    client = await engines("firefox")
    for target in ("fr", "es"):
        assert "no usable answer" in str((await client.one("milk", target)).failure)
        assert await client.text(f"milk {target}") == f"Milch {target}"
    assert capfd.readouterr().err == ""


async def test_workers_start_when_needed_are_replaced_and_end_with_the_pool(engines, workers):
    client = await engines("firefox")
    assert not workers()
    await client.text("milk. More milk.")
    (worker,) = workers()
    worker.kill()
    assert "no usable answer" in str((await client.one("Good")).failure)
    await asyncio.gather(*(client.text(f"milk {number}") for number in range(9)))
    assert len(workers()) == 2
    await client.pool.close()
    assert not workers()


async def test_a_long_message_does_not_hold_up_a_short_one(engines):
    client = await engines("firefox", FIREFOX_WORKERS=1)
    long = client.start("Good milk. " * 2000)["firefox"]
    assert await client.text("milk") == "Milch"
    assert not long.done()


async def test_without_the_library_the_engine_is_off(engines, monkeypatch):
    monkeypatch.setitem(sys.modules, "fxtranslate", None)
    assert "firefox" not in (await engines()).pool.names
    with pytest.raises(StarlingError, match="fxtranslate is not installed"):
        await engines("firefox")


async def test_the_real_command_translates(starling, registry, tmp_path):
    done = await asyncio.to_thread(
        starling,
        *("translate", "--from", "en", "--to", "de", "Good morning"),
        STARLING_ENGINES="firefox",
        STARLING_FIREFOX_URL=registry.url,
        STARLING_MODELS_DIR=str(tmp_path / "models"),
    )
    assert "Guten Morgen" in done.stdout
    assert "Traceback" not in done.stderr
