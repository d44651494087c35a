from bot.corpus import phrases, recall
from bot.records import Pair, Phrase, Request
from bot.service import chats

PAIR = Pair("en", "de")


def store(db, chat, stored):
    for phrase in stored:
        phrases.add(db, chat.id, phrase)


def steps(db, query, *arguments):
    """How many instructions SQLite runs for the query, in hundreds."""
    ticks = []
    db.set_progress_handler(lambda: ticks.append(1), 100)
    query(db, *arguments)
    db.set_progress_handler(None, 0)
    return len(ticks)


def filler(numbers):
    return [Phrase(PAIR, f"Where is the parcel {n}?", f"Wo ist das Paket {n}?") for n in numbers]


async def test_a_rare_word_finds_an_old_phrase(database, chat):
    old = Phrase(PAIR, "Where is the invoice now?", "Wo ist die Faktura jetzt?")
    await database.write(store, chat, [old, *filler(range(100))])
    assert (await database.read(recall.nearest, chat.id, PAIR, "Where is the invoice?"))[0] == old


async def test_near_matches_need_no_spaces(database, chat):
    pair = Pair("ja", "en")
    stored = [Phrase(pair, "請求書を送ってください", "Send the invoice"), Phrase(pair, "猫", "Cat")]
    await database.write(store, chat, stored)
    assert await database.read(recall.nearest, chat.id, pair, "請求書はどこですか") == stored[:1]


async def test_nothing_comes_from_another_chat_or_direction(database, chat):
    await database.write(store, await chats.get(database, "another"), filler([1]))
    await database.write(store, chat, [Phrase(Pair("en", "fr"), "Where is the parcel 1?", "Où ?")])
    request = Request("Where is the parcel 1?", PAIR)
    assert await database.read(recall.nearest, chat.id, PAIR, request.text) == []
    assert await database.read(recall.remembered, chat.id, 0, request) == []


async def test_no_flood_of_picks_hides_the_users_own_or_an_import(database, chat):
    kept = [Phrase(PAIR, "us", "wir"), Phrase(PAIR, "us", "uns", "use", user=1)]
    flood = [Phrase(PAIR, "US", "USA", "use", user) for user in (1, 2) for _ in range(20)]
    await database.write(store, chat, kept + flood)
    found = await database.read(recall.remembered, chat.id, 1, Request("us", PAIR))
    assert found[-2:] == kept[::-1]


async def test_the_work_does_not_grow_with_the_corpus(database, chat):
    def both(db):
        recall.nearest(db, chat.id, PAIR, "Where is the parcel 7?")
        recall.remembered(db, chat.id, 0, Request("Where is the parcel 7?", PAIR))

    await database.write(store, chat, filler(range(500)))
    small = await database.read(steps, both)
    await database.write(store, chat, filler(range(500, 10_000)))
    assert await database.read(steps, both) <= 3 * small
