import asyncio
import random
import sqlite3
from contextlib import closing

import pytest

from bot.glossary import store as glossary
from bot.memory.store import matches, phrases
from bot.records import Pair, Phrase, Request, Row, Term
from bot.translation import store as offers

EN_DE = Pair("en", "de")
SECRET = "qzx"


def traces(service):
    files = service.database.path.parent.glob(f"{service.database.path.name}*")
    return sum(path.read_bytes().lower().count(f"{SECRET}geheim".encode()) for path in files)


def churn(db, owners, count):
    """Rows of every length come and go, so that SQLite moves them from page to page."""
    chance = random.Random(1)
    alive = []
    for n in range(count):
        chat, user, word = chance.choice(owners)
        text = f"{word} {n} " * chance.choice([1, 2, 5, 20, 20, 60, 400 if n % 20 == 0 else 1])
        phrases.add(db, chat.id, phrase := Phrase(EN_DE, f"{word} {n}", text, user=user))
        offers.add(db, chat.id, user, n, Request(text, EN_DE), [])
        alive.append((chat.id, phrase))
        if n % 3 == 0:
            phrases.remove(db, *alive.pop(chance.randrange(len(alive))))


@pytest.mark.parametrize("user", [7, None])
async def test_no_trace_stays_in_the_files(service, chat, user):
    other = await service.chats.get("other")
    word = f"{SECRET}geheim"
    await service.database.write(
        churn, [(chat, 7, word), (chat, 8, "stays"), (other, 7, "kept")], 6000
    )
    for n in range(6):
        rows = [Row.from_labels(f"Die Rechnung {n} ist da", ("a",))]
        request = Request(f"The invoice {n} is here", EN_DE)
        offer = await service.database.write(offers.add, chat.id, 7, None, request, rows)
        await service.picks.add(chat, 7, offer, f"Die {word} {n} ist da")
    if user is None:
        await service.database.write(glossary.add, chat.id, EN_DE, Term(word, "x"))
    assert traces(service)
    with closing(sqlite3.connect(service.database.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM phrases").fetchall()
        asyncio.get_running_loop().call_later(1, reader.rollback)
        await service.erase(chat, user)
        assert traces(service) == 0
        assert reader.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        reader.execute("CREATE VIRTUAL TABLE temp.v USING fts5vocab (main, source_words, instance)")
        orphans = "SELECT count(*) FROM v WHERE doc NOT IN (SELECT id FROM stored_phrases)"
        assert reader.execute(orphans).fetchone() == (0,)
    assert await service.database.read(matches.nearest, other.id, EN_DE, "kept")
    assert bool(await service.database.read(matches.nearest, chat.id, EN_DE, "stays")) == bool(user)
    assert (await service.chats.find(chat.name)).preferences == chat.preferences
