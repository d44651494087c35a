"""Kills the bot again and again while people write and tap, then counts what was lost."""

import asyncio
import itertools
import random
import signal
import sqlite3
from collections import Counter
from contextlib import closing
from typing import NamedTuple


class Outcome(NamedTuple):
    messages: int
    unanswered: int
    doubled: int
    picks: int
    lost_picks: int
    integrity: str


async def survive_kills(world, kills, chats):
    chance, numbers, telegram = random.Random(0), itertools.count(1000), world.telegram
    world.reword({"Your order": "Ihre Bestellung", "has been shipped": "wurde verschickt"})
    people = [world.person() for _ in range(chats)]
    written, tapped = {}, {}

    async def converse(person):
        while True:
            source = f"Your order {next(numbers)} has been shipped"
            message = person.write(source)["message_id"]
            written[message] = source
            sent = await telegram.until(
                lambda message=message: next(
                    (sent for sent in reversed(person.received) if sent.quoted == message), None
                ),
                timeout=None,
            )
            if chance.random() < 0.3:
                tapped[person.press(sent, sent.buttons["Use 1"])] = source

    talking = [asyncio.create_task(converse(person)) for person in people]
    for _ in range(kills):
        await world.bot.start()
        await asyncio.sleep(chance.uniform(0.05, 1))
        await world.bot.stop(signal.SIGKILL)
    for task in talking:
        task.cancel()
    await world.bot.start()
    for person in people:
        await person.settle()
    await world.bot.stop()

    answers = Counter(s.quoted for p in people for s in p.received if s.buttons)
    saved = [
        text for q, text in tapped.items() if telegram.answers.get(q, {}).get("text") == "Saved"
    ]
    with closing(sqlite3.connect(world.bot.folder / "data/starling.sqlite3")) as db:
        stored = {source for (source,) in db.execute("SELECT source FROM phrases")}
        [integrity] = db.execute("PRAGMA integrity_check").fetchone()
    return Outcome(
        messages=len(written),
        unanswered=len(written.keys() - answers.keys()),
        doubled=sum(count - 1 for count in answers.values()),
        picks=len(saved),
        lost_picks=len(set(saved) - stored),
        integrity=integrity,
    )
