import pytest

from bot.corpus import phrases
from bot.records import Pair, Phrase
from bot.service import browsing, chats

TEXTS = ["Große Straße", "Привет, МИР", "你好世界", "ΟΔΟΣ", "İzmir", "Cafe\u0301\nnoir", "5% [a*]"]
QUERIES = ["STRASSE", "мир", "世界", "οδος", "izmir", "CAFÉ NOIR", "% [a*"]


@pytest.fixture(autouse=True)
async def stored(database, chat):
    for owner in (chat, await chats.get(database, "other")):
        for n, text in enumerate(TEXTS):
            sides = (text, "x") if n % 2 else ("x", text)
            await database.write(phrases.add, owner.id, Phrase(Pair("en", "de"), *sides))


@pytest.mark.parametrize(("query", "text"), list(zip(QUERIES, TEXTS, strict=True)))
async def test_search_finds_either_side_in_any_script_and_case(database, chat, query, text):
    [found] = await browsing.page(database, chat, query, None, 10)
    assert text in (found.source, found.target)


async def test_pages_run_from_the_newest(database, chat):
    first = await browsing.page(database, chat, "", None, 4)
    second = await browsing.page(database, chat, "", first[-1].id, 4)
    assert [phrase.id for phrase in first + second] == [7, 6, 5, 4, 3, 2, 1]
