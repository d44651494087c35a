from itertools import product

import pytest

from bot.lexicon import learner, store
from bot.memory.store import phrases
from bot.records import Pair, Phrase, Term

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


async def add_phrases(service, chat, pair, pairs=None):
    pairs = pairs or zip(sentences("en"), sentences(pair.target[:2]), strict=True)
    made = [Phrase(pair, *texts) for texts in pairs]
    await service.database.write(lambda db: [phrases.add(db, chat.id, phrase) for phrase in made])
    return made


async def best(service, chat, pair, word):
    return next(iter((await service.lexicon.translations(chat, pair, [word]))[word]), None)


async def test_a_word_comes_with_its_uses_and_an_example_either_way(service, chat):
    await add_phrases(service, chat, EN_DE)
    found = await best(service, chat, EN_DE, "Invoices?")
    assert (found.text, found.uses, found.pivot) == ("Rechnungen", 3, None)
    assert "invoices" in found.example[0] and "Rechnungen" in found.example[1]
    back = await best(service, chat, EN_DE.flipped, "rechnungen")
    assert back.text == "invoices" and "invoices" in back.example[1]
    assert await best(service, chat, EN_DE, "zebra") is None
    assert await best(service, await service.chats.get("other"), EN_DE, "invoices") is None


@pytest.mark.parametrize(("language", "flowers"), [("fr", "fleurs"), ("ja", "花")])
async def test_a_pivot_links_languages_without_pairs(service, chat, language, flowers):
    await add_phrases(service, chat, EN_DE)
    await add_phrases(service, chat, Pair("en", language))
    found = await best(service, chat, Pair("de", language), "Blumen")
    assert (found.text, found.pivot) == (flowers, "en")
    assert (await best(service, chat, Pair(language, "de"), flowers)).text == "Blumen"


async def test_a_variety_keeps_its_words(service, chat):
    await add_phrases(service, chat, Pair("en", "de-CH"))
    assert await best(service, chat, EN_DE, "tables") is None
    assert (await best(service, chat, Pair("en", "de-CH"), "tables")).text == "Tische"


async def test_a_quick_lookup_follows_new_and_removed_phrases(service, chat):
    made = await add_phrases(service, chat, EN_DE)
    assert (await service.lexicon.quick_translations(chat, EN_DE, "tables"))[0].uses == 3
    await add_phrases(service, chat, EN_DE, [("Old tables.", "Alte Tische.")])
    assert (await service.lexicon.quick_translations(chat, EN_DE, "tables"))[0].uses == 4
    await service.picks.remove(chat, made[1].id, None)
    assert (await service.lexicon.quick_translations(chat, EN_DE, "tables"))[0].uses == 3


async def test_a_large_corpus_is_counted_once_in_few_parts(service, chat, monkeypatch):
    monkeypatch.setattr(learner, "PART_BUDGET", 100_000)
    monkeypatch.setattr(learner, "QUICK_BUDGET", 10_000)
    for _ in range(8):
        await add_phrases(service, chat, EN_DE)
    assert await service.lexicon.quick_translations(chat, EN_DE, "tables") == []
    assert (await best(service, chat, EN_DE, "tables")).uses == 24
    for _ in range(4):
        await add_phrases(service, chat, EN_DE)
        await learner.build_all(service.database, chat.id, "en>de")
    assert (await best(service, chat, EN_DE, "tables")).uses == 36
    parts = await service.database.read(store.ready_parts, chat.id, "en>de")
    assert 1 < len(parts) < 8 and sum(part.size for part in parts) == 108


async def test_consistent_terms_are_suggested_until_the_glossary_has_them(service, chat):
    await add_phrases(service, chat, EN_DE)
    others = [(f"{a} tables.", f"{b} Tabellen.") for a, b in [("Big", "Große"), ("No", "Keine")]]
    await add_phrases(service, chat, EN_DE, others)
    term = Term("invoices", "Rechnungen")
    found = dict(await service.lexicon.suggested_terms(chat, EN_DE, 50))
    assert found[term] == 3
    assert not {"tables", "i", "we"} & {each.source for each in found}
    await service.glossary.add(chat, EN_DE, *term)
    assert term not in dict(await service.lexicon.suggested_terms(chat, EN_DE, 50))
