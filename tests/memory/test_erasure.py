import asyncio
import io
import json
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

from bot.exchange.formats.registry import EXPORT_FORMATS
from bot.exchange.selection import Selection
from bot.memory.store import matches, phrases
from bot.records import Pair, Phrase, Request, Row
from bot.translation import store as offers
from tests.helpers import rank

EN_DE = Pair("en", "de")
ANNA, BO, CEM = 7, 8, 9
SECRETS = {ANNA: "qzxgeheim", BO: "wvjprivat", CEM: "ykfintern"}


def in_files(service, word):
    """Counts the word in the database's files. Opening them here would drop SQLite's locks."""
    files = service.database.path.parent.glob(f"{service.database.path.name}*")
    content = subprocess.run(["cat", *files], capture_output=True, check=True).stdout
    return content.lower().count(word.encode())


async def in_exports(service, chat, word):
    out = io.BytesIO()
    for format in EXPORT_FORMATS:
        await service.exporter.write(chat, format, out, Selection())
    return out.getvalue().lower().count(word.encode())


async def stored(service, chat):
    return await service.database.read(phrases.select, chat.id, "ORDER BY id")


def churn(db, owners, count, chance):
    """Rows of every length come and go, so that SQLite moves them from page to page."""
    alive = []
    for n in range(count):
        chat, user, word = chance.choice(owners)
        text = f"{word} {n} " * chance.choice([1, 2, 5, 20, 20, 60, 400 if n % 20 == 0 else 1])
        phrases.add(db, chat.id, phrase := Phrase(EN_DE, f"{word} {n}", text, user=user))
        offers.add(db, chat.id, user, n, Request(text, EN_DE), [])
        alive.append((chat.id, phrase))
        if n % 3 == 0:
            phrases.remove(db, *alive.pop(chance.randrange(len(alive))))


@pytest.mark.parametrize("user", [ANNA, None])
async def test_no_trace_stays_in_the_files(service, chat, user):
    other = await service.chats.get("other")
    word = SECRETS[ANNA]
    owners = [(chat, ANNA, word), (chat, BO, "stays"), (other, ANNA, "kept")]
    await service.database.write(churn, owners, 6000, random.Random(1))
    for n in range(6):
        rows = [Row.from_labels(f"Die Rechnung {n} ist da", ("a",))]
        request = Request(f"The invoice {n} is here", EN_DE)
        offer = await service.database.write(offers.add, chat.id, ANNA, None, request, rows)
        await service.picks.add(chat, ANNA, offer, f"Die {word} {n} ist da")
    if user is None:
        await service.glossary.add(chat, EN_DE, word, "x")
    assert in_files(service, word)
    with closing(sqlite3.connect(service.database.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM phrases").fetchall()
        asyncio.get_running_loop().call_later(1, reader.rollback)
        await service.erase(chat, user)
        assert in_files(service, word) == 0
        assert reader.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        reader.execute("CREATE VIRTUAL TABLE temp.v USING fts5vocab (main, source_words, instance)")
        orphans = "SELECT count(*) FROM v WHERE doc NOT IN (SELECT id FROM stored_phrases)"
        assert reader.execute(orphans).fetchone() == (0,)
    assert await service.database.read(matches.nearest, other.id, EN_DE, "kept")
    assert bool(await service.database.read(matches.nearest, chat.id, EN_DE, "stays")) == bool(user)
    assert (await service.chats.find(chat.name)).preferences == chat.preferences


class Group:
    """Members who act at random. Each has a word that only they write."""

    def __init__(self, service, chat, folder, seed):
        self.service, self.chat, self.folder = service, chat, folder
        self.chance = random.Random(seed)
        self.offers = []

    def sentence(self):
        thing = self.chance.choice(["invoice", "parcel", "ticket"])
        number = self.chance.randrange(3)
        return f"The {thing} {number} is here", f"Die {thing} {number} ist"

    async def send(self, user):
        source, start = self.sentence()
        if self.chance.random() < 0.3:
            source, start = f"{source} {SECRETS[user]}", f"{SECRETS[user]} {start}"
        rows = {"a": f"{start} da", "b": f"{start} hier"}
        self.offers.append(await rank(self.service, self.chat, source, rows, user=user))

    async def use(self, user):
        offer = self.chance.choice(self.offers)
        await self.service.picks.add(self.chat, user, offer, self.chance.choice(offer.rows).text)

    async def edit(self, user):
        offer = self.chance.choice(self.offers)
        (text,) = [row.text for row in offer.rows if "a" in row.labels]
        await self.service.picks.add(self.chat, user, offer, f"{text} {SECRETS[user]}")

    async def undo(self, user):
        own = [phrase for phrase in await stored(self.service, self.chat) if phrase.user == user]
        if own:
            await self.service.picks.remove(self.chat, self.chance.choice(own).id, user)

    async def upload(self, user):
        source, start = self.sentence()
        line = {"from": "en", "to": "de", "source": source, "target": f"{start} {SECRETS[user]}"}
        line["user"] = self.chance.choice([0, None, *SECRETS])
        (self.folder / "file").write_text(json.dumps(line))
        await self.service.importer.import_file(self.chat, self.folder / "file", user=user)

    async def act(self, steps):
        self.offers = []
        await self.send(ANNA)
        actions = [self.send, self.use, self.edit, self.undo, self.upload]
        for action in self.chance.choices(actions, [6, 4, 3, 1, 1], k=steps):
            await action(self.chance.choice(list(SECRETS)))


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_members_did_an_erasure_leaves_none_of_their_text(
    service, chat, tmp_path, seed
):
    group = Group(service, chat, tmp_path, seed)
    other = await service.chats.get("other")
    owners = [(chat, user, word) for user, word in SECRETS.items()]
    await service.database.write(churn, [*owners, (other, ANNA, "kept")], 2500, group.chance)

    async def write_meanwhile():
        while True:
            await service.database.write_batch(churn, [(other, BO, "busy")], 3, random.Random(0))
            await asyncio.sleep(0.01)

    for user in group.chance.choices(list(SECRETS), k=3):
        await group.act(80)
        word = SECRETS[user]
        unrelated = {
            phrase.id
            for phrase in await stored(service, chat)
            if not phrase.shown and phrase.user != user and word not in phrase.target
        }
        busy = asyncio.create_task(write_meanwhile())
        await service.erase(chat, user)
        busy.cancel()
        await asyncio.wait([busy])

        assert in_files(service, word) == 0
        assert await in_exports(service, chat, word) == 0
        assert unrelated <= {phrase.id for phrase in await stored(service, chat)}
    await service.database.verify()


async def test_a_pick_goes_with_the_message_that_it_translates(service, chat):
    offer = await rank(service, chat, "I am ill", {"a": "Ich bin krank"}, user=ANNA)
    await service.picks.add(chat, BO, offer, "Mir ist übel")
    await service.offers.withdraw_all(chat)
    await service.erase(chat, ANNA)
    assert await stored(service, chat) == []


async def test_wording_that_another_member_wrote_stays_theirs(service, chat):
    for user in (BO, ANNA, BO, CEM):
        offer = await rank(service, chat, "Thanks", {"a": "Danke"}, user=user)
        await service.picks.add(chat, user, offer, "Besten Dank")
    others = [phrase for phrase in await stored(service, chat) if phrase.user != ANNA]
    await service.erase(chat, ANNA)
    assert await stored(service, chat) == others
    assert await service.offers.get(chat, offer.id) == offer
