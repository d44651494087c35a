"""The meaning check, with the real default model."""

import asyncio
import json
import os
import signal
from multiprocessing import active_children

import pytest
import pytest_asyncio
from hypothesis import given
from hypothesis import strategies as st

from bot import settings
from bot.checks.meaning import differences
from bot.records import Pair
from bot.service import open_service
from tests.fakes.people import isolated
from tests.helpers import opened, rank

UNRELATED = "It seems to say something other than the original."
KEYS = "The tenant must return all keys to the front desk."
KEYS_RIGHT = "Der Mieter muss alle Schlüssel an der Rezeption abgeben."
REVIEW = "Das Frühstück war sehr gut und das Personal war freundlich."
DEFAULT_MODEL = {"STARLING_MEANING_MODEL": ""}

in_module_loop = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def rows(tmp_path_factory):
    """Ranks texts from unknown engines, in a chat without picks."""
    async with opened(tmp_path_factory.mktemp("meaning"), **DEFAULT_MODEL) as service:
        assert await service.meaning_model.is_available()
        chat = await service.chats.get("test")

        async def ranked(message, *texts, pair="en>de"):
            answers = dict(zip("abcde", texts, strict=False))
            return (await rank(service, chat, message, answers, Pair(*pair.split(">")))).rows

        yield ranked


def problems(row):
    return list(map(str, row.problems))


@in_module_loop
async def test_rows_that_say_the_same_get_one_verdict(rows):
    ranked = await rows(
        "Tap Settings.", "Tippen Sie auf Einstellungen.", "Tippe auf Einstellungen."
    )
    assert [problems(row) for row in ranked] == [[], []]


@in_module_loop
async def test_an_unrelated_row_is_flagged_alone_and_in_a_majority(rows):
    [alone] = await rows(KEYS, REVIEW)
    assert (problems(alone), alone.stars) == ([UNRELATED], 2)
    right, wrong = await rows(KEYS, REVIEW, REVIEW, REVIEW, KEYS_RIGHT)
    assert (right.text, problems(right), problems(wrong)) == (KEYS_RIGHT, [], [UNRELATED])


@in_module_loop
async def test_a_shared_link_does_not_make_a_row_related(rows):
    link = " https://example.org/tenants/keys/front-desk/return"
    [row] = await rows(KEYS + link, REVIEW + link)
    assert problems(row) == [UNRELATED]


@in_module_loop
@pytest.mark.parametrize(
    ("message", "text", "pair"),
    [
        ("You're welcome.", "Gern geschehen.", "en>de"),
        ("It's raining cats and dogs.", "Es regnet in Strömen.", "en>de"),
        ("I WANT MY MONEY BACK", "ICH WILL MEIN GELD ZURÜCK", "en>de"),
        ("明日は雨が降るでしょう。", "Завтра, наверное, будет дождь.", "ja>ru"),
        # The model doesn't know Swahili, so it must not judge it.
        ("The children are playing in the garden.", "Watoto wanacheza bustanini.", "en>sw"),
    ],
)
async def test_a_right_row_passes(rows, message, text, pair):
    [row] = await rows(message, text, pair=pair)
    assert problems(row) == []


@in_module_loop
@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        (
            "Die Apotheke am Bahnhof ist heute den ganzen Tag geöffnet.",
            "“geschlossen” seems closer to your message than “geöffnet”.",
        ),
        (
            "Die Apotheke ist heute den ganzen Tag geschlossen.",
            "It lacks “am Bahnhof”, which your message seems to say.",
        ),
        (
            "Die billige Apotheke am Bahnhof ist heute den ganzen Tag geschlossen.",
            "Your message doesn't seem to say “billige”.",
        ),
    ],
)
async def test_a_few_wrong_words_lose_even_two_to_one(rows, wrong, reason):
    right = "Die Apotheke am Bahnhof ist heute den ganzen Tag geschlossen."
    message = "The pharmacy at the station is closed all day today."
    first, second = await rows(message, wrong, wrong, right)
    assert first.text == right
    assert reason in map(str, second.reasons)


@in_module_loop
async def test_a_literal_row_does_not_beat_an_idiom_that_more_engines_wrote(rows):
    first, _ = await rows("You are welcome!", "Sie sind willkommen!", *["Gern geschehen!"] * 2)
    assert first.text == "Gern geschehen!"


@in_module_loop
async def test_the_first_row_says_when_engines_disagree_on_meaning(rows):
    disagreeing = await rows("Where is the bank?", "Wo ist die Bank?", "Wo ist das Flussufer?")
    assert str(disagreeing[0].doubt) == "The engines disagree on what this means."
    agreeing = await rows(KEYS, KEYS_RIGHT, "Alle Schlüssel sind vom Mieter am Empfang abzugeben.")
    assert agreeing[0].doubt is None


@in_module_loop
@pytest.mark.parametrize("message", ["👍", "12345", "x " * 9_000, "\u200b a", "https://a.example"])
async def test_any_text_is_ranked(rows, message):
    assert len(await rows(message, message, "Hallo")) == 2


async def test_the_bot_answers_until_the_model_is_there_and_after_it_died(tmp_path):
    alerts, before = [], set(active_children())
    loaded = settings.load(isolated(tmp_path) | DEFAULT_MODEL)
    async with open_service(loaded, alerts.append, terminal=False) as service:
        chat = await service.chats.get("test")

        async def is_flagged():
            return bool((await rank(service, chat, KEYS, {"a": REVIEW})).rows[0].problems)

        assert not await is_flagged()
        while not await service.meaning_model.is_available():
            await asyncio.sleep(0.1)
        assert await is_flagged()
        [worker] = set(active_children()) - before
        os.kill(worker.pid, signal.SIGKILL)
        assert not await is_flagged()
    assert ["STARLING_MEANING_MODEL" in str(alert) for alert in alerts] == [True]


def test_rank_waits_for_the_model_and_goes_on_if_there_is_none(starling, tmp_path):
    line = {"chat": "a", "from": "en", "to": "de", "source": KEYS, "candidates": {"x": REVIEW}}
    lines = f"{json.dumps(line)}\n" * 2

    def found(result):
        return [
            json.loads(answer)["ranked"][0]["problems"] for answer in result.stdout.splitlines()
        ]

    assert found(starling("rank", input=lines, **DEFAULT_MODEL)) == [[UNRELATED]] * 2
    no_model = {"STARLING_MEANING_MODEL": str(tmp_path), "STARLING_MODELS_DIR": str(tmp_path / "m")}
    result = starling("rank", input=lines, **no_model)
    assert (found(result), result.returncode) == ([[], []], 0)
    assert result.stderr.count("not checked for meaning") == 1


WORDS = st.lists(st.sampled_from(["ein", "Hund", "bellt", "nicht", "猫", "laut", "5"]), max_size=12)


@given(WORDS, WORDS)
def test_a_difference_quotes_the_texts_own_words(own, theirs):
    text, rival = " ".join(own), " ".join(theirs)
    if difference := differences.between(text, rival):
        assert own != theirs
        assert all(text[start:end] in own for start, end in difference.own_spans)
        assert all(part in text for part in difference.own_words.split(" … "))
        assert all(part in rival for part in difference.rival_words.split(" … "))
