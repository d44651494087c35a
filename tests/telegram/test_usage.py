import aiohttp
import pytest

from tests.fakes.people import Person
from tests.fakes.world import INVOICE, OPERATOR, free_port

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_operator_sees_what_was_sent_and_nobody_else_does(launch):
    port = free_port()
    world = await launch(
        STARLING_MONITOR_PORT=str(port),
        STARLING_DEEPL_BUDGET="500000",
        STARLING_GOOGLE_BUDGET="unlimited",
    )
    person = world.person()
    await person.translate(INVOICE)
    sent = len(INVOICE)

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        metrics = await (await session.get("/metrics")).text()
    assert f'starling_engine_characters_sent{{engine="google"}} {sent}.0' in metrics
    assert f'starling_engine_characters_left{{engine="deepl"}} {500_000 - sent}.0' in metrics

    usage = (await world.operator.ask("/usage")).text
    assert f"deepl – characters sent this month: {sent}. Left: {500_000 - sent} of" in usage
    assert f"google – characters sent this month: {sent}. No limit." in usage
    assert "operator" in (await person.ask("/usage")).text
    assert "in private" in (await Person(world.telegram, OPERATOR, group=-5).ask("/usage")).text


async def test_the_operator_is_warned_once_even_after_a_restart(launch):
    world = await launch(STARLING_DEEPL_BUDGET=str(len(INVOICE) + 8))
    person = world.person()
    await person.translate(INVOICE)
    await world.telegram.until(lambda: world.operator.received)

    await world.bot.stop()
    await world.bot.start()
    await person.translate("Yes")

    def saved():
        with world.open_database() as db:
            return db.execute("SELECT sent FROM usage WHERE engine = 'deepl'").fetchone()[0]

    while saved() < len(INVOICE) + 3:
        await world.operator.settle()
    await world.operator.settle()
    (warning,) = world.operator.received
    assert "deepl has used 8" in warning.text and "STARLING_DEEPL_BUDGET" in warning.text


async def test_the_bot_logs_a_misspelt_variable_and_runs_with_three_languages(launch):
    world = await launch(STARLING_ADMIN="5", STARLING_LANGUAGES="en,de,fr")

    assert "Did you mean STARLING_ADMINS?" in world.bot.log
    assert "STARLING_MONITOR_PORT" not in world.bot.log
    assert (await world.person().ask("/lang")).text.startswith("English ⇄ German\n")
    assert (await world.group()[0].ask("/lang")).text.startswith("English ⇄ German ⇄ French\n")
