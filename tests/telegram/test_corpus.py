import io
import zipfile

import pytest

from tests.fakes.people import Person
from tests.fakes.world import CASUAL, FORMAL, INVOICE, OPERATOR

pytestmark = pytest.mark.asyncio(loop_scope="module")

TABLE = "English;German\nThe street is closed;Die Straße ist gesperrt\nThank you;Danke schön\n"


async def with_pick(person):
    sent = await person.translate(INVOICE)
    if "More" in sent.buttons:
        await person.tap(sent, "More")
    await person.tap(sent, sent.use_label(CASUAL))
    return person


def stored_bytes(world):
    return b"".join(p.read_bytes() for p in (world.bot.folder / "data").rglob("*") if p.is_file())


async def test_a_user_exports_their_own_phrases_for_anki(world):
    person = await with_pick(world.person())
    await person.tap(await person.ask("/export"), "Anki")

    name, content = person.received[-1].file
    assert name.endswith(".tsv")
    assert f"{INVOICE}\t{CASUAL}" in content.decode()


async def test_an_export_can_be_narrowed_by_language_and_date(world):
    person = await with_pick(world.person())

    assert (await person.ask("/export tmx en de 2020-01-01")).file
    assert "no such phrases" in (await person.ask("/export tmx en fr")).text
    assert "format" in (await person.ask("/export pdf")).text
    await person.tap(await person.ask("/export 2020-01-01 2020-12-31"), "CSV")
    assert "no such phrases" in person.received[-1].text


async def test_a_groups_export_goes_in_private_to_those_who_are_admins_then(launch):
    world = await launch(STARLING_ACCESS="")
    admin, member = world.group()
    await world.operator.ask(f"/allow {admin.chat['id']}")
    await with_pick(member)
    assert "admins" in (await member.ask("/export csv")).text

    start = (await admin.ask("/export")).buttons["Get the file"].partition("?start=")[2]
    admin_alone, member_alone = (Person(world.telegram, p.user["id"]) for p in (admin, member))
    assert "admins" in (await member_alone.ask(f"/start {start}")).text
    formats = await admin_alone.ask(f"/start {start}")
    await admin_alone.tap(formats, "CSV")
    assert CASUAL in admin_alone.received[-1].file.content.decode()

    world.telegram.admins.clear()
    assert "admins" in await admin_alone.tap(formats, "TMX")
    assert not any(sent.file for sent in admin.received + member_alone.received)


async def test_only_the_operator_exports_other_chats_and_only_in_private(world):
    owner, other = [await with_pick(world.person()) for _ in range(2)]
    chat = owner.chat["id"]
    in_group = Person(world.telegram, OPERATOR, group=-7)

    for asker in (other, in_group):
        for text in (f"/export {chat}", "/export all", "/corpora", f"/start export_{chat}_csv"):
            sent = await asker.ask(text)
            assert not sent.file
            assert str(chat) not in sent.text

    assert f"{chat} Member · 1" in (await world.operator.ask("/corpora")).text
    assert CASUAL in (await world.operator.ask(f"/export {chat}")).file.content.decode()
    archive = zipfile.ZipFile(
        io.BytesIO((await world.operator.ask("/export all tmx")).file.content)
    )
    [own] = [name for name in archive.namelist() if f"_{chat}_" in name]
    assert CASUAL in archive.read(own).decode()


async def test_a_sent_file_is_imported_once_and_remembered(world):
    person = world.person()

    report = await person.upload("words.csv", TABLE.encode("cp1252"))
    again = await person.upload("words.csv", TABLE.encode("utf-16"), caption="here it is again")

    assert "Added 2 phrases." in report.text
    assert "cp1252" in report.text
    assert "Added 0 phrases." in again.text
    assert (await person.translate("The street is closed")).first_row == "Die Straße ist gesperrt"


async def test_a_caption_names_languages_encoding_or_the_glossary(world):
    person = world.person()
    bare = "Hello\tПривет\n".encode("koi8-r")

    assert "en → ru" in (await person.upload("a.tsv", bare, caption="/import en ru koi8-r")).text
    await person.upload("terms.csv", b"en,de\nticket,Vorgang\n", caption="/glossary")

    assert "Привет" in (await person.ask("/phrases")).text
    assert "Vorgang" in (await person.ask("/glossary")).text


async def test_a_bad_or_huge_file_changes_nothing(world):
    person = world.person()
    huge = person.attach(b"", file_name="huge.tmx", file_size=30_000_000)

    assert "20 MB" in (await person.ask(document=huge)).text
    assert "Added" not in (await person.upload("cut.tmx", b"<tmx><body><tu><tuv")).text
    assert await person.corpus() == ""


async def test_only_an_admin_imports_into_a_group(world):
    admin, member = world.group()

    assert "admins" in (await member.upload("a.csv", TABLE.encode(), caption="/import")).text
    assert (
        "Added 2 phrases." in (await admin.upload("a.csv", TABLE.encode(), caption="/import")).text
    )
    listing = await member.ask("/phrases")
    assert "someone else's" in await member.tap(listing, "🗑 1")


async def test_phrases_are_searched_paged_and_deleted(world):
    person = world.person()
    rows = [f"Parcel {n},Посылка {n}\nLetter {n},Письмо {n}" for n in range(10, 20)]
    await person.upload("a.csv", "\n".join(["en,ru", *rows]).encode())

    listing = await person.ask("/phrases ПОСЫЛКА")
    assert listing.styled("b") == [f"Посылка {n}" for n in range(19, 11, -1)]
    await person.tap(listing, "Older »")
    await person.tap(listing, "🗑 1")

    assert listing.styled("b") == ["Посылка 10"]
    assert "Посылка 11" not in await person.corpus()


async def test_stats_come_as_a_picture(world):
    person = world.person()
    assert "No phrases yet" in (await person.ask("/stats")).text

    sent = await (await with_pick(person)).ask("/stats")

    assert sent.file.content.startswith(b"\x89PNG")
    assert sent.text.startswith("1 phrase, 1 pick\n")


async def test_forget_asks_first_and_then_leaves_no_text_in_the_files(world):
    person, source, row = world.person(), "The zebra is purple", "Das Zebra ist purpurrot"
    world.set_answers(source, row)
    await person.tap(await person.translate(source), "Use 1")
    await person.tap(await person.ask("/forget"), "Cancel")
    assert b"purpurrot" in stored_bytes(world)

    question = await person.ask("/forget")
    await person.tap(question, "Erase everything")

    assert question.text == "Erased."
    assert b"purpurrot" not in stored_bytes(world)
    assert b"purple" not in stored_bytes(world)
    asked = world.engine_request_count()
    await person.translate(source)
    assert world.engine_request_count() > asked


async def test_a_member_erases_only_their_own_picks(world):
    admin, member = world.group()
    await with_pick(member)
    sent = await admin.ask(INVOICE)
    await admin.tap(sent, "More")
    await admin.tap(sent, sent.use_label(FORMAL))
    question = await member.ask("/forget")

    assert "yourself" in await admin.tap(question, "Erase mine")
    assert "admins" in await member.tap(question, "Erase everything")
    await member.tap(question, "Erase mine")

    assert (await admin.ask("/phrases")).styled("b") == [FORMAL]


async def test_a_learned_rule_is_offered_listed_and_deleted(world):
    person, old, new = world.person(), "Your order 4711 has shipped", "Your order 5090 has shipped"
    world.set_answers(old, "Ihre Bestellung 4711 wurde versandt")
    world.set_answers(new, "Ihre Bestellung 5090 wurde versandt")
    await person.tap(await person.translate(old), "Edit")
    prompt = world.telegram.as_json(person.received[-1])
    await person.ask("Dein Auftrag 4711 ist unterwegs", reply_to_message=prompt)

    sent = await person.translate(new)
    assert "rules\nDein Auftrag 5090 ist unterwegs" in sent.text
    assert sent.first_row == "Dein Auftrag 5090 ist unterwegs"

    listing = await person.ask("/rules")
    assert "ist unterwegs" in listing.text
    await person.tap(listing, "🗑 1")
    assert "unterwegs" not in (await person.translate(new)).text


async def test_the_lexicon_serves_the_word_command_one_word_messages_and_suggested_terms(world):
    person = world.person()
    verbs = {"paid": "bezahlt", "lost": "verloren", "sent": "geschickt", "found": "gefunden"}
    verbs |= {"read": "gelesen", "printed": "gedruckt", "checked": "geprüft"}
    nouns = {"invoice": "Faktura", "card": "Karte", "list": "Liste", "fee": "Gebühr"}
    rows = [
        f"We {verb} the {noun},Wir haben die {nouns[noun]} {verbs[verb]}"
        for verb in verbs
        for noun in nouns
    ]
    await person.upload("a.csv", "\n".join(["en,de", *rows]).encode())

    assert (await person.ask("/word Faktura")).text.startswith("invoice · 7×\n")
    assert "In your phrases: Faktura (7×)" in (await person.translate("invoice")).text
    listing = await person.ask("/glossary")
    label = next(label for label in listing.buttons if label.startswith("➕"))
    await person.tap(listing, label)
    assert listing.text.startswith(f"1. {label.split()[1]} (English)")


async def test_forget_catches_a_message_that_is_still_being_translated(launch):
    world = await launch()
    world.delay_engines(0.5)
    person = world.person()
    question = await person.ask("/forget")

    person.write("The okapi is on its way")
    await person.tap(question, "Erase everything")

    assert question.text == "Erased."
    assert b"okapi" not in stored_bytes(world)
