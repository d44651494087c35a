import re
import stat

import pytest

from tests.fakes.engines import KEY
from tests.fakes.people import Person
from tests.fakes.telegram import TOKEN
from tests.fakes.telegram_limits import Refusal
from tests.fakes.world import ENGINES, FORMAL, INVOICE, OPERATOR

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_an_outsider_reaches_no_engine_until_allowed_and_none_once_denied(launch):
    world = await launch(STARLING_ACCESS="")
    outsider = world.person()
    own_id = outsider.user["id"]

    assert (await outsider.ask(INVOICE)).styled("code") == [f"/allow {own_id}"]
    assert "private" in (await outsider.ask(f"/allow {own_id}")).text
    query = outsider.type_inline(INVOICE)
    assert (await world.telegram.until(lambda: world.telegram.answers.get(query)))["results"] == []
    assert world.engine_request_count() == 0

    await world.operator.ask(f"/allow {own_id}")
    sent = await outsider.translate(INVOICE)
    assert sent.first_row == FORMAL
    assert "operator" in (await outsider.ask("/allow 5")).text

    await world.operator.ask(f"/deny {own_id}")
    assert "private" in (await outsider.ask(INVOICE)).text
    assert "private" in await outsider.tap(sent, "Use 1")


async def test_a_group_is_served_once_the_operator_allows_it(launch):
    world = await launch(STARLING_ACCESS="")
    _, member = world.group()
    group = member.chat["id"]

    assert f"/allow {group}" in (await member.ask(INVOICE)).text
    await Person(world.telegram, OPERATOR, group).ask("/allow")

    assert "Rechnung" in (await member.ask(INVOICE)).text
    assert "private" in (await Person(world.telegram, member.user["id"]).ask(INVOICE)).text


async def test_the_invitation_link_makes_one_permanent_operator(launch):
    world = await launch(STARLING_ACCESS="", STARLING_ADMINS="")
    await world.bot.wait_for_log("?start=")
    secret = re.search(r"https://t\.me/starling_bot\?start=(\S+)", world.bot.log)[1]
    first, second = world.person(), world.person()

    assert "private" in (await first.ask("/start güess")).text
    assert "operator now" in (await first.ask(f"/start {secret}")).text
    assert "private" in (await second.ask(f"/start {secret}")).text

    await world.bot.stop()
    await world.bot.start()
    assert "may use" in (await first.ask("/allow 5")).text
    assert "?start=" not in world.bot.log


async def test_the_data_is_readable_by_its_owner_only(world):
    await world.person().translate(INVOICE)
    data = world.bot.folder / "data"

    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [data, *data.iterdir()])


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("TOKEN", "999:wrong-secret", "Telegram refuses STARLING_TOKEN"),
        ("TOKEN", "wrong secret", "not a bot token"),
        ("TOKEN", "", "STARLING_TOKEN is not set"),
        ("ADMINS", "@me", "STARLING_ADMINS"),
        ("LANGUAGES", "en,elvish", "elvish"),
        ("ENGINES", "babelfish", "babelfish"),
        ("SEND_RATE", "0", "STARLING_SEND_RATE"),
        ("WEBHOOK_SECRET", "secret!", "STARLING_WEBHOOK_SECRET"),
    ],
)
async def test_a_bad_setting_stops_the_start_with_one_line(launch, name, value, cause):
    world = await launch(start=False, **{f"STARLING_{name}": value})
    await world.bot.start(wait_for="starling:")

    assert await world.bot.process.wait() == 1
    [line] = world.bot.log.splitlines()
    assert cause in line
    assert "secret" not in line


async def test_a_debug_log_holds_no_token_key_or_text_when_everything_fails(launch):
    world = await launch(STARLING_LOG_LEVEL="debug")
    for name in ENGINES[1:]:
        world.engines[name].status = 500

    def refuse(method, fields):
        if method == "sendMessage":
            raise Refusal(f"Bad Request: can't parse entities: {TOKEN} {fields}")

    world.telegram.refuse = refuse
    world.person().write(INVOICE)
    await world.bot.wait_for_log("not delivered: can't parse entities.")

    assert not any(s in world.bot.log for s in (TOKEN.split(":")[1], KEY, "invoice", "Rechnung"))
