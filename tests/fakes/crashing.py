"""Kills the bot again and again while people write and tap, then counts what was lost."""

import asyncio
import itertools
import random
import signal
from collections import Counter
from typing import NamedTuple

SHARE_TAPPED = 0.3


class Outcome(NamedTuple):
    """What became of the messages and the confirmed picks."""

    messages: int
    unanswered: int
    answered_twice: int
    picks: int
    lost_picks: int
    integrity: str  # the result of SQLite's integrity check


async def survive_kills(world, kills, chats):
    """Starts and kills the bot `kills` times, lets it catch up, and returns the `Outcome`."""
    chance = random.Random(0)
    order_numbers = itertools.count(1000)
    telegram = world.telegram
    world.translate_by_replacing(
        {"Your order": "Ihre Bestellung", "has been shipped": "wurde verschickt"}
    )
    people = [world.person() for _ in range(chats)]
    written = set()
    source_by_tap = {}

    async def write_and_maybe_tap(person):
        source = f"Your order {next(order_numbers)} has been shipped"
        message = person.write(source)["message_id"]
        written.add(message)
        reply = await telegram.until(lambda: _latest_reply(person, message), timeout=None)
        if chance.random() < SHARE_TAPPED:
            source_by_tap[person.press(reply, reply.buttons["Use 1"])] = source

    async def keep_talking(person):
        while True:
            await write_and_maybe_tap(person)

    conversations = [asyncio.create_task(keep_talking(person)) for person in people]
    for _ in range(kills):
        await world.bot.start()
        await asyncio.sleep(chance.uniform(0.05, 1))
        await world.bot.stop(signal.SIGKILL)
    for conversation in conversations:
        conversation.cancel()
    await world.bot.start()
    for person in people:
        await person.settle()
    await world.bot.stop()

    reply_counts = Counter()
    for person in people:
        reply_counts.update(sent.quoted for sent in person.received if sent.buttons)
    confirmed = [
        source
        for tap, source in source_by_tap.items()
        if telegram.answers.get(tap, {}).get("text") == "Saved"
    ]
    with world.open_database() as db:
        stored = {source for (source,) in db.execute("SELECT source FROM phrases")}
        [integrity] = db.execute("PRAGMA integrity_check").fetchone()
    return Outcome(
        messages=len(written),
        unanswered=len(written - reply_counts.keys()),
        answered_twice=sum(count - 1 for count in reply_counts.values()),
        picks=len(confirmed),
        lost_picks=len(set(confirmed) - stored),
        integrity=integrity,
    )


def _latest_reply(person, message):
    return next((sent for sent in reversed(person.received) if sent.quoted == message), None)
