import pytest

from bot.corpus import glossary as stored
from bot.notes import StarlingError
from bot.records import Pair, Term
from bot.service import chats, glossary

EN_DE = Pair("en", "de")
TICKET = Term("ticket", "Vorgang")


@pytest.fixture
def found(database, chat):
    return lambda text, pair=EN_DE: database.read(stored.occurring, chat.id, pair, text)


async def test_a_term_holds_for_its_pair_in_both_directions(database, chat, found):
    assert await found("Your ticket is closed") == ()
    await glossary.add(database, chat, EN_DE, " ticket ", "Vorgang")
    assert await found("Tickets are closed") == (TICKET,)
    assert await found("Your ticket", Pair("en-GB", "de-DE")) == (TICKET,)
    assert await found("Ihre Vorgänge", EN_DE.flipped) == (Term("Vorgang", "ticket"),)
    assert await found("Your ticket", Pair("en", "fr")) == ()
    assert await found("See https://example.org/ticket") == ()


async def test_variants_have_their_own_terms(database, chat, found):
    await glossary.add(database, chat, Pair("en", "pt-BR"), "bus", "ônibus")
    assert await found("the bus", Pair("en", "pt-BR")) == (Term("bus", "ônibus"),)
    assert await found("the bus", Pair("en", "pt")) == ()


async def test_a_shared_target_goes_back_only_where_the_user_said_how(database, chat, found):
    await glossary.add(database, chat, EN_DE, *TICKET)
    await glossary.add(database, chat, EN_DE, "case", "Vorgang")
    assert await found("Ihr Vorgang", EN_DE.flipped) == ()
    await glossary.add(database, chat, EN_DE.flipped, "Vorgang", "request")
    assert await found("Ihr Vorgang", EN_DE.flipped) == (Term("Vorgang", "request"),)


async def test_the_latest_wish_holds(database, chat, found):
    first = await glossary.add(database, chat, EN_DE, "Ticket", "Fahrkarte")
    assert (await glossary.add(database, chat, EN_DE, *TICKET)).id == first.id
    assert await found("a ticket") == (TICKET,)
    await glossary.keep(database, chat, "ticket")
    assert await found("a ticket") == (Term("ticket", "ticket"),)
    await glossary.add(database, chat, EN_DE, *TICKET)
    assert await found("a ticket") == (TICKET,)
    assert await found("ticketです", Pair("ja", "fr")) == (Term("ticket", "ticket"),)


async def test_pages_and_removal(database, chat):
    for number in range(25):
        await glossary.add(database, chat, EN_DE, f"word {number:02}", f"Wort {number}")
    last = await glossary.page(database, chat, 99)
    assert (last.number, last.pages, last.total, len(last.entries)) == (2, 3, 25, 5)
    assert await glossary.remove(database, chat, last.entries[0].id) == last.entries[0]
    assert await glossary.remove(database, chat, last.entries[0].id) is None
    assert await glossary.remove_word(database, chat, "WORD  21") == [last.entries[1]]
    assert await glossary.remove_word(database, chat, "wort 22") == [last.entries[2]]
    with pytest.raises(StarlingError, match="not in the glossary"):
        await glossary.remove_word(database, chat, "word 21")


async def test_chats_are_apart(database, chat, found):
    other = await chats.get(database, "other")
    entry = await glossary.add(database, other, EN_DE, *TICKET)
    await glossary.keep(database, chat, "Starling")
    assert await found("Your ticket") == ()
    assert await glossary.remove(database, chat, entry.id) is None
    assert (await glossary.page(database, other)).entries == [entry]


@pytest.mark.parametrize(("word", "cause"), [("", "letter"), ("?!", "letter"), ("a" * 101, "100")])
async def test_a_bad_entry_undoes_a_whole_import(database, chat, word, cause):
    with pytest.raises(StarlingError, match=cause):
        await database.write(stored.add_many, chat.id, [(EN_DE, TICKET), (EN_DE, Term("a", word))])
    assert (await glossary.page(database, chat)).total == 0


async def test_a_full_glossary(database, chat, found):
    entries = [(EN_DE, Term(f"part {n}", f"Teil {n}")) for n in range(stored.MAX_ENTRIES)]
    assert await database.write(stored.add_many, chat.id, entries) == stored.MAX_ENTRIES
    assert await database.write(stored.add_many, chat.id, entries[:50]) == 0
    assert await found("Send part 512 and part 0") == (entries[512][1], entries[0][1])
    with pytest.raises(StarlingError, match="at most 10000"):
        await glossary.keep(database, chat, "more")
    await glossary.add(database, chat, EN_DE, "part 1", "Stück 1")
    assert (await glossary.page(database, chat)).total == stored.MAX_ENTRIES
