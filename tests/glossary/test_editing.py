import re

import pytest

from bot.errors import StarlingError
from bot.glossary import entries, lookup
from bot.records import Pair, Term

EN_DE = Pair("en", "de")
TICKET = Term("ticket", "Vorgang")


@pytest.fixture
def found(service, chat):
    return lambda text, pair=EN_DE: service.database.read(lookup.occurring, chat.id, pair, text)


async def test_a_term_holds_for_its_pair_in_both_directions(service, chat, found):
    assert await found("Your ticket is closed") == ()
    await service.glossary.add(chat, EN_DE, " ticket ", "Vorgang")
    assert await found("Tickets are closed") == (TICKET,)
    assert await found("Your ticket", Pair("en-GB", "de-DE")) == (TICKET,)
    assert await found("Ihre Vorgänge", EN_DE.flipped) == (Term("Vorgang", "ticket"),)
    assert await found("Your ticket", Pair("en", "fr")) == ()
    assert await found("See https://example.org/ticket") == ()


async def test_varieties_have_their_own_terms(service, chat, found):
    await service.glossary.add(chat, Pair("en", "pt-BR"), "bus", "ônibus")
    assert await found("the bus", Pair("en", "pt-BR")) == (Term("bus", "ônibus"),)
    assert await found("the bus", Pair("en", "pt")) == ()


async def test_a_shared_target_goes_back_only_where_the_user_said_how(service, chat, found):
    await service.glossary.add(chat, EN_DE, *TICKET)
    await service.glossary.add(chat, EN_DE, "case", "Vorgang")
    assert await found("Ihr Vorgang", EN_DE.flipped) == ()
    await service.glossary.add(chat, EN_DE.flipped, "Vorgang", "request")
    assert await found("Ihr Vorgang", EN_DE.flipped) == (Term("Vorgang", "request"),)


async def test_the_latest_entry_for_a_source_applies(service, chat, found):
    first = await service.glossary.add(chat, EN_DE, "Ticket", "Fahrkarte")
    assert (await service.glossary.add(chat, EN_DE, *TICKET)).id == first.id
    assert await found("a ticket") == (TICKET,)
    await service.glossary.add_untranslated(chat, "ticket")
    assert await found("a ticket") == (Term("ticket", "ticket"),)
    await service.glossary.add(chat, EN_DE, *TICKET)
    assert await found("a ticket") == (TICKET,)
    assert await found("ticketです", Pair("ja", "fr")) == (Term("ticket", "ticket"),)


async def test_entries_are_paged_and_removed_by_id_or_word(service, chat):
    for number in range(25):
        await service.glossary.add(chat, EN_DE, f"word {number:02}", f"Wort {number}")
    last = await service.glossary.page(chat, 99)
    assert (last.number, last.pages, last.total, len(last.entries)) == (2, 3, 25, 5)
    assert await service.glossary.remove(chat, last.entries[0].id) == last.entries[0]
    assert await service.glossary.remove(chat, last.entries[0].id) is None
    assert await service.glossary.remove_word(chat, "WORD  21") == [last.entries[1]]
    assert await service.glossary.remove_word(chat, "wort 22") == [last.entries[2]]
    with pytest.raises(StarlingError, match="not in the glossary"):
        await service.glossary.remove_word(chat, "word 21")


async def test_each_chat_has_its_own_glossary(service, chat, found):
    other = await service.chats.get("other")
    entry = await service.glossary.add(other, EN_DE, *TICKET)
    await service.glossary.add_untranslated(chat, "Starling")
    assert await found("Your ticket") == ()
    assert await service.glossary.remove(chat, entry.id) is None
    assert (await service.glossary.page(other)).entries == [entry]


def add_many(db, chat, terms):
    valid = [entries.validate(*term) for term in terms]
    return entries.add_prepared(db, chat, entries.prepare(db, chat, valid))


async def test_a_long_message_compiles_no_regex_for_each_term(service, chat, found, monkeypatch):
    terms = [(EN_DE, Term(f"part{n}x", f"Teil{n}x")) for n in range(2000)]
    await service.database.write(add_many, chat.id, terms)
    await found("part0x")
    compiled = []
    monkeypatch.setattr(re, "compile", compiled.append)
    assert await found(" ".join(term.source for _, term in terms))
    assert not compiled


@pytest.mark.parametrize(("word", "cause"), [("", "letter"), ("?!", "letter"), ("a" * 101, "100")])
async def test_a_bad_entry_undoes_a_whole_import(service, chat, word, cause):
    with pytest.raises(StarlingError, match=cause):
        await service.database.write(add_many, chat.id, [(EN_DE, TICKET), (EN_DE, Term("a", word))])
    assert (await service.glossary.page(chat)).total == 0


async def test_a_full_glossary_takes_changes_but_no_new_entries(service, chat, found):
    terms = [(EN_DE, Term(f"part {n}", f"Teil {n}")) for n in range(entries.MAX_ENTRIES)]
    assert await service.database.write(add_many, chat.id, terms) == entries.MAX_ENTRIES
    assert await service.database.write(add_many, chat.id, terms[:50]) == 0
    assert await found("Send part 512 and part 0") == (terms[512][1], terms[0][1])
    with pytest.raises(StarlingError, match="at most 10000"):
        await service.glossary.add_untranslated(chat, "more")
    await service.glossary.add(chat, EN_DE, "part 1", "Stück 1")
    assert (await service.glossary.page(chat)).total == entries.MAX_ENTRIES
