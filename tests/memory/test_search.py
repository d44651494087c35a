import pytest

from bot.memory.store import phrases
from bot.records import Pair, Phrase

TEXTS = ["Große Straße", "Привет, МИР", "你好世界", "ΟΔΟΣ", "İzmir", "Cafe\u0301\nnoir", "5% [a*]"]
QUERIES = ["STRASSE", "мир", "世界", "οδος", "izmir", "CAFÉ NOIR", "% [a*"]


@pytest.fixture(autouse=True)
async def stored(service, chat):
    for owner in (chat, await service.chats.get("other")):
        for n, text in enumerate(TEXTS):
            sides = (text, "x") if n % 2 else ("x", text)
            await service.database.write(phrases.add, owner.id, Phrase(Pair("en", "de"), *sides))


@pytest.mark.parametrize(("query", "text"), list(zip(QUERIES, TEXTS, strict=True)))
async def test_search_finds_either_side_in_any_script_and_case(service, chat, query, text):
    [found] = await service.corpora.search(chat, query, None, 10)
    assert text in (found.source, found.target)


async def test_pages_run_from_the_newest(service, chat):
    first = await service.corpora.search(chat, "", None, 4)
    second = await service.corpora.search(chat, "", first[-1].id, 4)
    assert [phrase.id for phrase in first + second] == [7, 6, 5, 4, 3, 2, 1]
