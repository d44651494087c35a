"""Which engines an early reply waits for. Each engine answers when the test lets it."""

import asyncio

import pytest

from bot.engines.answers import Answer
from bot.ranking.priors import Priors
from bot.translation import waiting

TURNS_TO_SETTLE = 20


@pytest.fixture(autouse=True)
def no_timers(monkeypatch):
    """Leaves only the engines' answers to decide when a reply goes out."""
    monkeypatch.setattr(waiting, "MAX_WAIT_SECONDS", 3600)
    monkeypatch.setattr(waiting, "MIN_GRACE_SECONDS", 0)


class EarlyReply:
    """A reply that is waiting for these engines."""

    def __init__(self, *engines, pinned=None, measured=None):
        loop = asyncio.get_running_loop()
        self._answers = {engine: loop.create_future() for engine in engines}
        # A start in the future leaves no grace period, however slowly the test runs.
        started = loop.time() + 3600
        self._waiting = asyncio.create_task(
            waiting.for_enough_answers(self._answers, started, pinned, Priors(measured or {}))
        )

    async def is_sent_after(self, *engines, texts=("Danke",)):
        """Lets the engines answer, and returns whether that ends the wait."""
        for engine in engines:
            self._answers[engine].set_result(Answer(engine, texts))
        for _ in range(TURNS_TO_SETTLE):
            await asyncio.sleep(0)
        return self._waiting.done()


@pytest.mark.parametrize(
    ("answered", "due"),
    [
        (["argos", "t5"], "google"),
        (["firefox", "argos"], "deepl"),
        (["argos"], "llm"),
        (["argos"], "firefox"),
    ],
)
async def test_it_waits_for_a_much_stronger_engine(answered, due):
    reply = EarlyReply(*answered, due)
    assert not await reply.is_sent_after(*answered)
    assert await reply.is_sent_after(due)


@pytest.mark.parametrize(
    ("answered", "due"),
    [
        (["google"], "argos"),
        (["google"], "deepl"),
        (["llm"], "google"),
        (["argos", "azure"], "google"),
    ],
)
async def test_it_does_not_wait_for_an_engine_that_is_not_much_stronger(answered, due):
    assert await EarlyReply(*answered, due).is_sent_after(*answered)


async def test_one_strong_answer_is_enough():
    reply = EarlyReply("argos", "t5", "google", "deepl")
    assert not await reply.is_sent_after("argos", "t5")
    assert await reply.is_sent_after("google")


async def test_a_strong_engine_that_failed_is_no_strong_answer():
    reply = EarlyReply("argos", "google", "deepl", "t5", "apertium")
    assert not await reply.is_sent_after("argos", "t5")
    assert not await reply.is_sent_after("google", texts=())
    assert await reply.is_sent_after("deepl", texts=())


async def test_measured_priors_decide_which_engine_is_stronger():
    measured = {"argos": 1, "google": 0.2}
    assert await EarlyReply("argos", "google", measured=measured).is_sent_after("argos")
    reply = EarlyReply("argos", "google", measured=measured)
    assert not await reply.is_sent_after("google")
    assert await reply.is_sent_after("argos")


async def test_it_waits_for_a_pinned_engine_however_weak():
    reply = EarlyReply("google", "argos", pinned="argos")
    assert not await reply.is_sent_after("google")
    assert await reply.is_sent_after("argos")


async def test_it_does_not_wait_beyond_the_deadline():
    loop = asyncio.get_running_loop()
    answers = {"argos": loop.create_future(), "google": loop.create_future()}
    answers["argos"].set_result(Answer("argos", ("Danke",)))
    almost_too_long_ago = loop.time() - waiting.MAX_WAIT_SECONDS + 0.01
    await waiting.for_enough_answers(answers, almost_too_long_ago, None, Priors())
    assert waiting.pending(answers) == [answers["google"]]
