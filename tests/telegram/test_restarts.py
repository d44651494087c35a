"""Restarts with updates in flight, and with another token."""

import asyncio
import random
import signal

import pytest
from aiohttp import web

from bot.telegram.inbox import crashes
from bot.telegram.store.updates import UnfinishedUpdate
from tests.fakes.telegram import BOT
from tests.fakes.world import FORMAL, INVOICE

in_module_loop = pytest.mark.asyncio(loop_scope="module")


def simulate_run(updates, seconds_to_answer, seconds_to_crash, killed_after=float("inf")):
    """Returns the updates that one run leaves unfinished, and the ids of those it gives up."""
    crashes.count_crash(updates)
    given_up = {each.id for each in updates if each.crashes >= crashes.GIVE_UP_AFTER_CRASHES}
    updates = [each for each in updates if each.id not in given_up]
    starts = crashes.start_delays(updates)
    lock_is_free = 0
    for update in updates:
        if update.crashes == crashes.RUN_ALONE_AFTER_CRASHES:
            starts[update.id] = max(starts[update.id], lock_is_free)
            lock_is_free = starts[update.id] + seconds_to_crash.get(update.id, seconds_to_answer)
    deaths = [
        starts[each] + seconds for each, seconds in seconds_to_crash.items() if each in starts
    ]
    death = min([killed_after, *deaths])
    for update in updates:
        update.started = 1 + starts[update.id] if starts[update.id] < death else 0
    return [
        update
        for update in updates
        if update.id in seconds_to_crash or starts[update.id] + seconds_to_answer > death
    ], given_up


def backlog(count):
    return [UnfinishedUpdate(number, {}, crashes=0, started=0) for number in range(count)]


@pytest.mark.parametrize("seed", range(40))
def test_exactly_the_updates_that_crash_the_process_are_given_up(seed):
    chance = random.Random(seed)
    updates = backlog(chance.choice([3, 10, 100]))
    guilty = chance.sample(range(len(updates)), chance.randint(1, 3))
    seconds_to_crash = {each: chance.choice([0.001, 0.1, 2, 20]) for each in guilty}
    seconds_to_answer = chance.choice([0.01, 0.3, 1])
    all_given_up = set()

    for _ in range(40):
        updates, given_up = simulate_run(updates, seconds_to_answer, seconds_to_crash)
        all_given_up |= given_up

    assert all_given_up == set(guilty)


@pytest.mark.parametrize("count", [1, 2, 5, 100])
def test_no_number_of_quick_kills_from_outside_gives_up_an_update(count):
    chance = random.Random(count)
    updates = backlog(count)

    for _ in range(500):
        updates, given_up = simulate_run(updates, 600, {}, killed_after=chance.uniform(0, 8))
        assert not given_up


@in_module_loop
async def test_after_many_kills_a_backlog_is_answered_together_and_whole(launch):
    world = await launch()
    world.delay_engines(600)
    people = [world.person() for _ in range(20)]
    for number, person in enumerate(people):
        person.write(f"This is message number {number}")
    for _ in range(7):
        requests_before = world.engine_request_count()
        while world.engine_request_count() == requests_before:
            await asyncio.sleep(0.01)
        await world.bot.stop(signal.SIGKILL)
        await world.bot.start()
    await world.bot.stop(signal.SIGKILL)

    world.delay_engines(1)
    world.engines["deepl"].most_running = 0
    await world.bot.start()
    await world.telegram.until(lambda: all(person.received for person in people))

    assert all(person.received[0].buttons for person in people)
    assert world.engines["deepl"].most_running > 1


@in_module_loop
async def test_an_update_that_crashes_the_process_is_given_up_and_its_neighbours_are_not(launch):
    world = await launch()
    guilty, *innocent = [world.person() for _ in range(4)]

    async def crash_on_replying(method, fields):
        if fields.get("chat_id") == guilty.chat["id"] and "reply_markup" in fields:
            await world.bot.stop(signal.SIGKILL)
            return web.Response(status=502)
        return None

    world.telegram.proxy = crash_on_replying
    for person in (guilty, *innocent):
        person.write(INVOICE)
    async with asyncio.timeout(180):
        while not guilty.received:
            if world.bot.process.returncode is not None:
                await world.bot.start()
            await asyncio.sleep(0.05)

    await world.telegram.until(lambda: all(person.received for person in innocent))

    assert [sent.text for sent in guilty.received] == ["Something went wrong. Please try again."]
    assert all(person.received[0].first_row == FORMAL for person in innocent)


async def restart_with_token(world, token):
    """Restarts the bot. Telegram then uses the same ids for updates and messages again."""
    await world.bot.stop()
    telegram = world.telegram
    telegram.updates.clear()
    telegram.clear_history()
    telegram.number_from(1)
    telegram.token = token
    telegram.account = BOT | {"id": int(token.partition(":")[0])}
    world.bot.environment |= telegram.environment()
    await world.bot.start()


@in_module_loop
async def test_another_bots_ids_are_not_confused_with_the_last_ones(launch):
    world = await launch()
    world.telegram.number_from(1)
    person = world.person()
    old = await person.translate(INVOICE)
    await person.tap(old, "Use 1")

    await restart_with_token(world, "777:another-bot")
    new = await person.translate("Where is my parcel?")
    await person.tap(new, "Use 1")

    assert new.quoted == old.quoted
    corpus = await person.corpus()
    assert FORMAL in corpus
    assert "Where is my parcel?" in corpus


@in_module_loop
async def test_a_new_token_of_the_same_bot_changes_nothing(launch):
    world = await launch()
    person = world.person()
    sent = await person.translate(INVOICE)

    await restart_with_token(world, f"{BOT['id']}:new-token")
    world.telegram.sent[sent.chat].append(sent)

    assert await person.tap(sent, "Use 1") == "Saved"
