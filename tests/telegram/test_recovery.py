import asyncio
import resource
import signal
import sys

import aiohttp
import pytest

from bot.telegram.inbox.capacity import CAPACITY_PER_SENDER
from tests.fakes.crashing import survive_kills
from tests.fakes.people import BotProcess
from tests.fakes.telegram_limits import Refusal
from tests.fakes.world import FORMAL, INVOICE, free_port

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_kills_under_load_lose_no_message_and_no_pick(launch):
    outcome = await survive_kills(await launch(start=False), kills=4, chats=10)

    assert outcome.messages > 10
    assert outcome.picks > 0
    assert (outcome.unanswered, outcome.lost_picks, outcome.integrity) == (0, 0, "ok")


async def test_a_confirmed_update_is_finished_after_a_crash(launch):
    world = await launch()
    world.delay_engines(600)
    person = world.person()
    person.write(INVOICE)
    while world.telegram.updates:
        await asyncio.sleep(0.01)

    await world.bot.stop(signal.SIGKILL)
    world.delay_engines(0)
    await world.bot.start()

    [sent] = await world.telegram.until(lambda: person.received)
    assert "Rechnung" in sent.text


async def test_a_redelivered_update_is_handled_once_and_a_broken_one_blocks_nothing(launch):
    world = await launch()
    person = world.person()
    update = world.telegram.push(message=person.compose("/help"))
    await person.settle()
    await world.bot.stop()
    world.telegram.updates.clear()

    world.telegram.deliver(update)
    world.telegram.push(message={"chat": person.chat, "text": "no id and no date"})
    world.telegram.push(message={"chat": "not an object", "from": None})
    await world.bot.start()
    await person.settle()

    assert len(person.received) == 1
    assert "A fault" in world.bot.log
    await world.bot.stop()
    await world.bot.start()
    assert "A fault" not in world.bot.log


async def test_sigterm_finishes_what_has_arrived(launch):
    world = await launch()
    world.delay_engines(0.5)
    person = world.person()
    person.write(INVOICE)
    await world.telegram.until(lambda: not world.telegram.updates or world.engine_request_count())

    assert await world.bot.stop() == 0
    assert person.received[0].first_row == FORMAL


async def test_a_second_instance_stops_and_the_first_goes_on(launch, tmp_path_factory):
    world = await launch()
    second = BotProcess(world.bot.environment, tmp_path_factory.mktemp("second"))
    await second.start(wait_for="already running")

    assert await second.process.wait() == 1
    assert (await world.person().translate(INVOICE)).first_row == FORMAL


@pytest.mark.parametrize(
    ("status", "line"), [(502, "Telegram does not answer"), (409, "Another program is using")]
)
async def test_an_outage_is_logged_and_waited_out(launch, status, line):
    world = await launch()
    world.delay_engines(0.3)
    person = world.person()

    def refuse(method, fields):
        if status == 502 or method == "getUpdates":
            raise Refusal("Trouble", status)

    await person.settle()
    person.write(INVOICE)
    world.telegram.refuse = refuse
    await world.bot.wait_for_log(line)
    await asyncio.sleep(1)
    world.telegram.refuse = lambda *_: None

    await person.settle()
    assert [sent.first_row for sent in person.received] == [FORMAL]


async def test_a_revoked_token_stops_the_bot_with_one_line(launch):
    world = await launch()

    def refuse(method, fields):
        raise Refusal("Unauthorized", 401)

    world.telegram.refuse = refuse
    world.person().write("/help")  # ends the poll that is under way

    assert await world.bot.process.wait() == 1
    assert "Telegram refuses STARLING_TOKEN" in world.bot.log.splitlines()[-1]


async def test_a_locked_database_is_logged_and_no_tap_is_confirmed_meanwhile(launch):
    world = await launch()
    person = world.person()
    sent = await person.translate(INVOICE)
    with world.open_database() as db:
        db.execute("BEGIN IMMEDIATE")
        query = person.press(sent, sent.buttons["Use 1"])
        await world.bot.wait_for_log("keeps the database locked")
        assert query not in world.telegram.answers

    await world.telegram.until(lambda: query in world.telegram.answers)
    assert FORMAL in await person.corpus()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_full_disk_is_logged_and_recovered_from(launch):
    world = await launch()
    person = world.person()
    await person.translate(INVOICE)
    await person.settle()
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)

    resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, (20_000, unlimited[1]))
    person.write(INVOICE)
    await world.bot.wait_for_log("Starling waits and keeps trying")
    resource.prlimit(world.bot.process.pid, resource.RLIMIT_FSIZE, unlimited)
    await person.settle()

    assert len(person.received) == 2


async def test_a_flooding_users_excess_is_skipped_and_others_are_still_answered(launch):
    world = await launch()
    world.delay_engines(0.2)
    flooder, other = world.person(), world.person()
    for number in range(CAPACITY_PER_SENDER + 100):
        flooder.write(f"This is message {number}")

    await other.ask(INVOICE)

    assert len(flooder.received) < 100
    await world.telegram.until(lambda: any("Too many" in sent.text for sent in flooder.received))


async def test_the_monitor_serves_health_and_metrics(launch):
    port = free_port()
    world = await launch(STARLING_MONITOR_PORT=str(port))
    person = world.person()
    await person.tap(await person.translate(INVOICE), "Use 1")

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        assert (await session.get("/health")).status == 200
        metrics = await (await session.get("/metrics")).text()

    assert 'starling_picks_total{row="1"} 1.0' in metrics
    assert "starling_queue_depth" in metrics
    assert 'engine="deepl"' in metrics


async def test_unpicked_messages_are_deleted_after_seven_days(launch):
    world = await launch()
    person = world.person()
    picked = await person.translate(INVOICE)
    await person.tap(picked, "Use 1")
    unpicked = await person.translate("Where is my parcel?")
    await world.bot.stop()
    with world.open_database() as db:
        for table in ("offers", "replies"):
            db.execute(f"UPDATE {table} SET created = created - 7 * 86400 - 1")

    await world.bot.start()
    await person.settle()

    assert "expired" in await person.tap(unpicked, "Use 1")
    with world.open_database() as db:
        assert db.execute("SELECT count(*) FROM offers").fetchone() == (0,)
    assert FORMAL in await person.corpus()
    await person.tap(picked, "Undo")
    assert await person.corpus() == ""
