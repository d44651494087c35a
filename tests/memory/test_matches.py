from bot.memory.store import matches, phrases
from bot.records import Pair, Phrase, Request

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


async def test_a_rare_word_finds_an_old_phrase(service, chat):
    old = Phrase(PAIR, "Where is the invoice now?", "Wo ist die Faktura jetzt?")
    await service.database.write(store, chat, [old, *filler(range(100))])
    assert (await service.database.read(matches.nearest, chat.id, PAIR, "Where is the invoice?"))[
        0
    ].phrase == old


async def test_near_matches_need_no_spaces(service, chat):
    pair = Pair("ja", "en")
    stored = [Phrase(pair, "請求書を送ってください", "Send the invoice"), Phrase(pair, "猫", "Cat")]
    await service.database.write(store, chat, stored)
    found = await service.database.read(matches.nearest, chat.id, pair, "請求書はどこですか")
    assert [match.phrase for match in found] == stored[:1]


async def test_nothing_comes_from_another_chat_or_direction(service, chat):
    await service.database.write(store, await service.chats.get("another"), filler([1]))
    await service.database.write(
        store, chat, [Phrase(Pair("en", "fr"), "Where is the parcel 1?", "Où ?")]
    )
    request = Request("Where is the parcel 1?", PAIR)
    assert await service.database.read(matches.nearest, chat.id, PAIR, request.text) == []
    assert await service.database.read(matches.same_source_for_user, chat.id, 0, request) == []


async def test_no_flood_of_picks_hides_the_users_own_or_an_import(service, chat):
    kept = [Phrase(PAIR, "us", "wir"), Phrase(PAIR, "us", "uns", "use", user=1)]
    flood = [Phrase(PAIR, "US", "USA", "use", user) for user in (1, 2) for _ in range(20)]
    await service.database.write(store, chat, kept + flood)
    found = await service.database.read(
        matches.same_source_for_user, chat.id, 1, Request("us", PAIR)
    )
    assert found[-2:] == kept[::-1]


async def test_the_work_does_not_grow_with_the_corpus(service, chat):
    def both(db):
        matches.nearest(db, chat.id, PAIR, "Where is the parcel 7?")
        matches.same_source_for_user(db, chat.id, 0, Request("Where is the parcel 7?", PAIR))

    await service.database.write(store, chat, filler(range(500)))
    small = await service.database.read(steps, both)
    await service.database.write(store, chat, filler(range(500, 10_000)))
    assert await service.database.read(steps, both) <= 3 * small
