import pytest

from tests.fakes.world import ENGINES, INVOICE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def ask_why(world, person, sent):
    count = len(person.received)
    await person.tap(sent, "Why?")
    [why] = await world.telegram.until(lambda: person.received[count:])
    return why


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
