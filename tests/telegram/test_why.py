import json

import pytest

from tests.fakes.engines import llm_reply
from tests.fakes.world import CASUAL, ENGINES, FORMAL, INVOICE, PLAIN

pytestmark = pytest.mark.asyncio(loop_scope="module")


DIFFER = "How do they differ?"


async def ask_why(world, person, sent, label="Why?", data=None):
    """Taps a button, and returns the message that answers it."""
    count = len(person.received)
    await person.tap(sent, label, data)
    [answer] = await world.telegram.until(lambda: person.received[count:])
    return answer


async def test_reasons_come_first_and_figures_last(world):
    person = world.person()
    why = await ask_why(world, person, await person.translate(INVOICE))

    first_row = why.text.split("\n\n")[0]
    assert first_row.index("engines agree") < first_row.index("↩") < first_row.index("% like")
    assert "checked itself" not in why.text


async def test_the_strongest_engine_that_did_not_write_a_row_translates_it_back(world):
    answers = dict.fromkeys(ENGINES, "Mir ist heiß")
    world.set_answers("I'm hot", answers | {"libretranslate": "Mir ist warm", "llm": "Es ist heiß"})
    world.set_answers("Mir ist heiß", {name: f"Back from {name}" for name in ENGINES})
    person = world.person()

    why = await ask_why(world, person, await person.translate("I'm hot"))

    assert "↩ Back from llm" in why.text


async def test_an_engine_that_checks_itself_is_no_reassurance(launch):
    world = await launch(STARLING_ENGINES="libretranslate")
    person = world.person()

    why = await ask_why(world, person, await person.translate(INVOICE))

    assert "libretranslate checked itself, so this is no reassurance" in why.text


async def test_a_model_explains_the_differences_in_the_readers_language(launch):
    world = await launch()
    person = world.person(language="de")
    why = await ask_why(world, person, await person.translate(INVOICE), "Warum?")
    answer = "<think>Hm</think>**3** <b>duzt</b>.\n\n\nhttps://example.org " + "x" * 9000
    world.engines["llm"].reply = llm_reply(answer)

    opinion = await ask_why(world, person, why, next(iter(why.buttons)))

    caveat, text = opinion.text.split("\n\n")
    assert "llm" in caveat
    assert text.startswith("3 <b>duzt</b>.\n… xxx")
    assert len(text) <= 1_500
    task, data = (turn["content"] for turn in world.engines["llm"].requests[-1].body["messages"])
    assert "Answer in German" in task
    assert "invoice" not in task
    rows = {"1": FORMAL, "2": PLAIN, "3": CASUAL}
    assert json.loads(data) == {"text": INVOICE, "translations": rows}


async def test_the_opinion_on_a_spoiler_is_hidden_and_the_model_sees_no_mention(world):
    world.set_answers("Tell [0] now", {name: f"Sag es [0] jetzt, {name}" for name in ENGINES})
    person = world.person()
    hidden = [{"type": "spoiler", "offset": 0, "length": 4}]
    why = await ask_why(world, person, await person.translate("Tell @anna_k now", entities=hidden))

    opinion = await ask_why(world, person, why, DIFFER)

    assert opinion.styled("tg-spoiler") == [opinion.text.split("\n\n")[1]]
    assert "anna_k" not in str(world.engines["llm"].requests[-1].body)


@pytest.mark.parametrize("command", ["/engines off llm", "/engines local"])
async def test_a_model_that_the_chat_has_barred_is_not_asked(world, command):
    person = world.person()
    sent = await person.translate(INVOICE)
    earlier_why = await ask_why(world, person, sent)
    await person.ask(command)
    count = len(world.engines["llm"].requests)

    assert DIFFER not in (await ask_why(world, person, sent)).buttons
    assert "needs a language model" in (await ask_why(world, person, earlier_why, DIFFER)).text
    assert len(world.engines["llm"].requests) == count


async def test_the_text_of_a_member_who_opted_out_is_not_sent(world):
    admin, member = world.group()
    sent = await member.translate(INVOICE)
    await admin.tap(sent, "More")
    why = await ask_why(world, admin, sent)
    await member.ask("/optout")

    assert "opted out" in await admin.tap(why, DIFFER)


@pytest.mark.parametrize(
    ("variables", "status", "delay", "said", "calls"),
    [
        ({"STARLING_FAIR_USE": "300"}, 200, 0, "reached the limit", 1),
        ({"STARLING_LLM_BUDGET": "300"}, 200, 0, "budget", 1),
        ({"STARLING_LLM_DEADLINE": "2"}, 200, 60, "did not answer in time", 2),
        ({}, 429, 0, "too many requests", 1),
    ],
)
async def test_an_opinion_keeps_to_the_limits(launch, variables, status, delay, said, calls):
    world = await launch(**variables)
    person = world.person()
    sent = await person.translate(INVOICE)
    data = sent.buttons["Why?"].replace("why", "differences")
    llm = world.engines["llm"]
    llm.requests.clear()
    llm.status, llm.delay = status, delay

    await ask_why(world, person, sent, data=data)
    second = await ask_why(world, person, sent, data=data)

    assert said in second.text
    assert len(llm.requests) == calls
