from itertools import product

import pytest

from bot.corpus import glossary, phrases
from bot.corpus import lexicon as stored
from bot.records import Pair, Phrase, Term
from bot.service import chats, lexicon, lexicon_parts, picks

EN_DE = Pair("en", "de")
WORDS = {
    "en": ("I need|we sell|they paint", "invoices|tables|flowers", "{} {}."),
    "de": ("Ich brauche|Wir verkaufen|Sie malen", "Rechnungen|Tische|Blumen", "{} {}."),
    "fr": ("Je veux|Nous vendons|Ils peignent", "factures|bureaux|fleurs", "{} {}."),
    "ja": ("必要です|売ります|描きます", "書類|机|花", "{1}を{0}。"),
}


def sentences(language):
    starts, things, form = WORDS[language]
    return [form.format(*parts) for parts in product(starts.split("|"), things.split("|"))]


async def store(database, chat, pair, pairs=None):
    pairs = pairs or zip(sentences("en"), sentences(pair.target[:2]), strict=True)
    made = [Phrase(pair, *texts) for texts in pairs]
    await database.write(lambda db: [phrases.add(db, chat.id, phrase) for phrase in made])
    return made


async def best(database, chat, pair, word):
    return next(iter((await lexicon.translations(database, chat, pair, [word]))[word]), None)


async def test_a_word_comes_with_its_uses_and_an_example_either_way(database, chat):
    await store(database, chat, EN_DE)
    found = await best(database, chat, EN_DE, "Invoices?")
    assert (found.text, found.uses, found.pivot) == ("Rechnungen", 3, None)
    assert "invoices" in found.example[0] and "Rechnungen" in found.example[1]
    back = await best(database, chat, EN_DE.flipped, "rechnungen")
    assert back.text == "invoices" and "invoices" in back.example[1]
    assert await best(database, chat, EN_DE, "zebra") is None
    assert await best(database, await chats.get(database, "other"), EN_DE, "invoices") is None


@pytest.mark.parametrize(("language", "flowers"), [("fr", "fleurs"), ("ja", "花")])
async def test_a_pivot_links_languages_without_pairs(database, chat, language, flowers):
    await store(database, chat, EN_DE)
    await store(database, chat, Pair("en", language))
    found = await best(database, chat, Pair("de", language), "Blumen")
    assert (found.text, found.pivot) == (flowers, "en")
    assert (await best(database, chat, Pair(language, "de"), flowers)).text == "Blumen"


async def test_a_variety_keeps_its_words(database, chat):
    await store(database, chat, Pair("en", "de-CH"))
    assert await best(database, chat, EN_DE, "tables") is None
    assert (await best(database, chat, Pair("en", "de-CH"), "tables")).text == "Tische"


async def test_a_glance_follows_picks_and_their_undoing(database, chat):
    made = await store(database, chat, EN_DE)
    assert (await lexicon.glance(database, chat, EN_DE, "tables"))[0].uses == 3
    await store(database, chat, EN_DE, [("Old tables.", "Alte Tische.")])
    assert (await lexicon.glance(database, chat, EN_DE, "tables"))[0].uses == 4
    await picks.remove(database, chat, made[1].id, None)
    assert (await lexicon.glance(database, chat, EN_DE, "tables"))[0].uses == 3


async def test_a_large_corpus_is_counted_once_in_few_parts(database, chat, monkeypatch):
    monkeypatch.setattr(lexicon_parts, "PART", 100_000)
    monkeypatch.setattr(lexicon_parts, "SMALL_PART", 10_000)
    for _ in range(8):
        await store(database, chat, EN_DE)
    assert await lexicon.glance(database, chat, EN_DE, "tables") == []
    assert (await best(database, chat, EN_DE, "tables")).uses == 24
    for _ in range(4):
        await store(database, chat, EN_DE)
        await lexicon_parts.complete(database, chat.id, "en>de")
    assert (await best(database, chat, EN_DE, "tables")).uses == 36
    parts = await database.read(stored.parts, chat.id, "en>de")
    assert 1 < len(parts) < 8 and sum(part.size for part in parts) == 108


async def test_consistent_terms_are_suggested_until_the_glossary_has_them(database, chat):
    await store(database, chat, EN_DE)
    others = [(f"{a} tables.", f"{b} Tabellen.") for a, b in [("Big", "Große"), ("No", "Keine")]]
    await store(database, chat, EN_DE, others)
    term = Term("invoices", "Rechnungen")
    found = dict(await lexicon.suggestions(database, chat, EN_DE, 50))
    assert found[term] == 3
    assert not {"tables", "i", "we"} & {each.source for each in found}
    await database.write(glossary.add, chat.id, EN_DE, term)
    assert term not in dict(await lexicon.suggestions(database, chat, EN_DE, 50))
