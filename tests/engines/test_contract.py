"""What holds for every engine in the registry. One without a fake fails here."""

import logging
import os
import shutil

import pytest

from bot.engines.registry import ENGINES
from bot.records import Term
from tests.fakes.engines import KEY

LOCAL = ("firefox", "argos", "t5", "apertium")
HOSTED = [name for name in ENGINES if name not in LOCAL]
GOOD_MORNING = {
    "firefox": "Guten Morgen",
    "argos": "Guten Morgen",
    "t5": "Morgen",
    "apertium": "Buenos días",
}

hosted = pytest.mark.parametrize("name", HOSTED)


def lacks_pair(note):
    return "does not have this language pair" in str(note)


@pytest.fixture(params=ENGINES)
def name(request):
    if request.param == "apertium" and not shutil.which("apertium") and not os.environ.get("CI"):
        pytest.skip("apertium is not installed")
    return request.param


@pytest.fixture
def to(name):
    return "es" if name == "apertium" else "de"


@pytest.fixture
async def engine(engines, name):
    return await engines(name)


async def test_it_translates(engine, name, to):
    assert GOOD_MORNING.get(name, "Übersetzt: Good morning") in await engine.text(
        "Good morning", to
    )
    status = engine.status(to)
    assert status.not_ready_reason is None
    assert status.average_seconds > 0
    assert status.third_party == (name not in (*LOCAL, "libretranslate"))


@pytest.mark.parametrize("name", ["t5", "apertium"], indirect=True)
def test_it_works_on_the_event_loop_of_the_real_command(starling, name, to):
    done = starling("translate", "--from", "en", "--to", to, "Good morning", STARLING_ENGINES=name)
    assert GOOD_MORNING[name] in done.stdout


async def test_its_check_passes(engine):
    (answer,) = await engine.pool.check()
    assert answer.texts


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("@anna_k can you call @bo99?", ["@anna_k", "@bo99"]),
        ("https://example.org/a_b?x=1&y=2 please read this today", ["example.org/a_b?x=1&y=2 "]),
        ("I got the keys 😅 See you at six. 👍🏽", ["😅", "👍🏽"]),
        (r"Run `rm \1 *` and tell a.b@c.de about #big_day", [r"`rm \1 *`", "a.b@c.de", "#big_day"]),
        ("Write &amp; in note [1] of the milk Cloud", ["&amp;", "[1]", "milk", "Cloud"]),
    ],
)
async def test_protected_spans_come_back(engine, fake, name, to, text, spans):
    if name in HOSTED:
        fake[name].translate = lambda text, *_: text.swapcase().replace("[", "[ ")
    answer = await engine.one(text, to, verbatim=("milk",), terms=(Term("cloud", "cloud"),))
    assert answer.texts[0] != text or name in ("firefox", "argos")  # their models know three words
    for translation in answer.texts:
        assert [translation.count(span) for span in spans] == [1] * len(spans)


async def test_lines_are_kept(engine, to):
    lines = (await engine.text("Buy:\n- milk\n\n  - eggs\r\n42", to)).split("\n")
    assert lines[1].startswith("- ")
    assert lines[2] == ""
    assert lines[3].startswith("  - ")
    assert lines[3].endswith("\r")
    assert lines[4:] == ["42"]
    assert lines[1] != "- milk"


async def test_a_missing_language_is_skipped_without_penalty(engine, name, to):
    if name == "llm":
        assert await engine.text("Hello", "yo")  # it has no list, and tries any language
        return
    for text in ("One", "Two", "Three", "Four"):
        answer = await engine.one(text, "yo")
        assert lacks_pair(answer.failure)
    # MyMemory has no language list, so its status can't tell.
    assert engine.status("yo").not_ready_reason == (None if name == "mymemory" else answer.failure)
    assert await engine.text("Good morning", to)
    assert not engine.alerts


async def test_long_text_is_split_and_nothing_is_cut(engine, fake, name, to):
    if name in HOSTED:
        fake[name].translate = lambda text, *_: text
    count = 12 if name in LOCAL else 600
    text = " ".join(f"The order {1000 + n} has arrived here." for n in range(count))
    translation = await engine.text(text, to)
    assert [n for n in range(1000, 1000 + count) if str(n) not in translation] == []
    if name in HOSTED:
        assert translation == text
        assert all(sent.endswith("here.") for r in fake[name].requests for sent in r.texts)


@hosted
async def test_markup_in_a_message_stays_text(engine, fake, name):
    fake[name].translate = lambda text, *_: text
    text = 'Is 1 < 2 & <x id="0"/> a "tag", <span>@anna_k</span>?\nAnd <b>this'
    assert await engine.text(text) == text


@hosted
async def test_a_message_full_of_markers_fits_the_services_limit(engine, fake, name):
    fake[name].translate = lambda text, *_: text
    text = " ".join(["a😀"] * 2_000) + " end"
    assert await engine.text(text) == text


@hosted
@pytest.mark.parametrize(
    "answer", ["Hallo" + "\n" * 40_000, "Hallo" + "\n" * 500 + "Welt"], ids=len
)
async def test_an_answer_of_blank_lines_fails(engine, fake, name, answer):
    fake[name].translate = lambda *_: answer
    assert "no usable answer" in str((await engine.one("Hello")).failure)


@hosted
async def test_escapes_and_direction_marks_are_removed(engine, fake, name):
    fake[name].translate = lambda *_: "\u200fl&#39;eau \u202bمی\u200cشود\u202c"
    assert await engine.text("the water", "fr") == "l'eau می\u200cشود"


@hosted
@pytest.mark.parametrize("text", ["", "  ", None, "\ud83d", "Daily quota exceeded. Upgrade now."])
async def test_an_answer_that_is_no_translation_fails_and_is_not_cached(engine, fake, name, text):
    usual, fake[name].translate = fake[name].translate, lambda *_: text
    answer = await engine.one("Hello")
    assert (answer.texts, bool(answer.failure), lacks_pair(answer.failure)) == ((), True, False)
    fake[name].translate = usual
    assert await engine.text("Hello") == "Übersetzt: Hello"


@hosted
@pytest.mark.parametrize("reply", [b"<html>Welcome to the hotel</html>", {}, [], "text"])
async def test_a_reply_of_the_wrong_shape_fails(engine, fake, name, reply):
    fake[name].reply = reply
    assert "no usable answer" in str((await engine.one("Hello")).failure)


@hosted
async def test_a_bad_key_is_named_and_not_tried_again(engines, fake, name):
    engine = await engines(name, **{f"{name.upper()}_KEY": "wrong"})
    for text in ("One", "Two"):
        failure = (await engine.one(text)).failure
        assert str(failure).startswith(f"{name} refused the key. Check STARLING_{name.upper()}_KEY")
    assert (len(fake[name].requests), engine.alerts) == (1, [failure])
    assert engine.status().not_ready_reason == failure


@hosted
async def test_no_key_or_text_reaches_a_log_or_a_note(engine, fake, name, caplog):
    caplog.set_level(logging.DEBUG)
    await engine.text("Confidential")
    fake[name].status = 500
    failures = [(await engine.one(f"Confidential {n}")).failure for n in range(4)]
    assert all(failures)
    said = f"{caplog.text} {failures} {engine.alerts}"
    assert not [secret for secret in (KEY, "Confidential", fake.url) if secret in said]


@pytest.mark.parametrize(
    ("name", "codes"),
    {
        "deepl": ["ZH-HANS", "ZH-HANT", "PT-PT", "PT-BR", "EN-GB", "DE"],
        "google": ["zh-CN", "zh-TW", "pt", "pt", "en", "de"],
        "azure": ["zh-Hans", "zh-Hant", "pt-pt", "pt", "en", "de"],
        "libretranslate": ["zh-Hans", "zh-Hant", "pt", "pt-BR", "en", "de"],
        "yandex": ["zh", None, "pt", "pt", "en", "de"],
        "baidu": ["zh", "cht", "pt", "pt", "en", "de"],
        "mymemory": ["zh-CN", "zh-TW", "pt-PT", "pt-BR", "en-GB", "de"],
        "llm": [
            *("Simplified Chinese", "Traditional Chinese (Taiwan)", "Portuguese (Portugal)"),
            *("Portuguese (Brazil)", "English (United Kingdom)", "German (Austria)"),
        ],
    }.items(),
)
async def test_each_variant_gets_the_services_own_code(engine, fake, name, codes):
    fake[name].translate = lambda text, source, target: target
    tags = ("zh-CN", "zh-TW", "pt", "pt-BR", "en-GB", "de-AT")
    answers = [await engine.one("Salut", tag, "fr") for tag in tags]
    assert [None if lacks_pair(answer.failure) else answer.texts[0] for answer in answers] == codes
    assert fake[name].listings <= 1
