"""Faults of the disk and the database that don't clear by themselves."""

import resource
import sys

import aiohttp
import pytest

from tests.fakes.world import FORMAL, INVOICE, free_port

pytestmark = pytest.mark.asyncio(loop_scope="module")

needs_prlimit = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")


async def health(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as response:
        return response.status, await response.text()


def damage_table(world, table):
    with world.open_database() as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [page] = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table]).fetchone()
        [page_size] = db.execute("PRAGMA page_size").fetchone()
    with (world.bot.folder / "data/starling.sqlite3").open("r+b") as file:
        file.seek((page - 1) * page_size)
        file.write(b"\xff" * page_size)


async def test_a_damaged_page_reaches_the_user_the_operator_and_the_health_check(launch):
    port = free_port()
    world = await launch(STARLING_MONITOR_PORT=str(port))
    person = world.person()
    await person.translate("Where is my parcel?")
    await world.bot.stop()
    damage_table(world, "offers")
    await world.bot.start()

    for _ in range(2):
        assert "damaged" in (await person.ask(INVOICE)).text
    await person.settle()

    assert ["damaged" in sent.text for sent in world.operator.received] == [True]
    assert world.bot.log.count("damaged") == 1
    status, body = await health(port)
    assert status == 503
    assert "damaged" in body


@needs_prlimit
async def test_a_disk_that_stays_full_is_reported_and_the_message_is_answered_afterwards(launch):
    port = free_port()
    world = await launch(STARLING_MONITOR_PORT=str(port))
    person = world.person()
    await person.settle()
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)

    resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, (20_000, unlimited[1]))
    assert "I will answer when" in (await person.ask(INVOICE)).text
    await world.telegram.until(lambda: world.operator.received)
    status, body = await health(port)
    assert status == 503
    assert "can't be written" in body

    resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, unlimited)
    await person.settle()

    _notice, reply = person.received
    assert reply.first_row == FORMAL
    assert len(world.operator.received) == 1
    assert (await health(port))[0] == 200


@needs_prlimit
async def test_an_upload_that_does_not_fit_on_the_disk_is_explained(launch):
    world = await launch()
    person = world.person()
    _, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, (5_000_000, hard_limit))

    sent = await person.upload("large.csv", b"en,de\n" + b"Yes,Ja\n" * 1_000_000)

    assert "can't be written" in sent.text
    [notice] = await world.telegram.until(lambda: world.operator.received)
    assert "can't be written" in notice.text
    assert (await person.translate(INVOICE)).first_row == FORMAL


@needs_prlimit
async def test_a_retry_costs_neither_fair_use_nor_an_engine_call(launch):
    world = await launch(STARLING_FAIR_USE=str(len(INVOICE) + 10), STARLING_ENGINES="deepl")
    person = world.person()
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_disk_and_translate(*_):
        resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, (20_000, unlimited[1]))
        return FORMAL

    world.engines["deepl"].translate = fill_disk_and_translate
    person.write(INVOICE)
    await world.bot.wait_for_log("Starling waits and keeps trying")
    resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, unlimited)
    await person.settle()

    assert [sent.first_row for sent in person.received] == [FORMAL]
    assert world.engine_request_count() == 1
