"""What a version 1 database has stored and learned still acts on today's ranking."""

import json

import pytest

from bot.accounts.usage import Ledger
from tests.fakes.world import CASUAL, FORMAL, INVOICE, PLAIN
from tests.helpers import opened, rank
from tests.released.samples import GROUP, MEMBER, USER, install_database, json_lines, read_text


@pytest.fixture(autouse=True)
def released_database(tmp_path):
    install_database(tmp_path / "data")


@pytest.fixture
async def service(released_database, tmp_path):
    async with opened(tmp_path) as service:
        yield service


@pytest.fixture
async def chat(service):
    return await service.chats.find(str(USER))


@pytest.mark.parametrize(("name", "file"), [(USER, "private.jsonl"), (GROUP, "group.jsonl")])
def test_each_chat_exports_what_the_release_did(starling, name, file):
    exported = starling("export", f"--chat={name}", "--format", "jsonl")

    phrases = [line for line in json_lines(exported.stdout) if not line.get("glossary")]
    assert phrases == json_lines(read_text(file))


@pytest.mark.parametrize(
    ("source", "translation", "stored"),
    [(INVOICE, FORMAL, CASUAL), ("We drink tea.", "Wir trinken einen Tee.", "Wir trinken Tee.")],
    ids=["picked", "imported"],
)
async def test_an_exact_match_comes_first(service, chat, source, translation, stored):
    offer = await rank(service, chat, source, {"deepl": translation})

    assert (offer.rows[0].text, offer.rows[0].labels) == (stored, ("memory",))


async def test_a_group_members_pick_comes_first_for_them(service):
    group = await service.chats.find(str(GROUP))

    offer = await rank(service, group, INVOICE, {"deepl": FORMAL}, user=MEMBER)

    assert offer.rows[0].text == PLAIN


async def test_a_near_match_is_found(service, chat):
    offer = await rank(service, chat, "The soup tastes salty.", {"deepl": "Die Suppe ist salzig."})

    assert any("BLEU" in str(reason) for reason in offer.rows[0].figures)


async def test_the_engine_that_was_often_picked_comes_first(service, chat):
    texts = {"deepl": "Es regnet stark.", "libretranslate": "Es regnet heftig."}

    offer = await rank(service, chat, "It is raining hard.", texts)

    assert offer.rows[0].labels == ("libretranslate",)
    assert "You often choose libretranslate." in map(str, offer.rows[0].reasons)


@pytest.mark.parametrize(
    ("source", "translation", "proposed"),
    [
        ("Your order 7 has shipped.", "Ihr Auftrag 7 ist versandt.", "Dein Paket 7 ist unterwegs."),
        ("She washes the car.", "Sie wäscht das Auto.", "Sie wäscht das Fahrzeug."),
    ],
    ids=["template", "rewrite"],
)
async def test_a_rule_proposes_a_row(service, chat, source, translation, proposed):
    offer = await rank(service, chat, source, {"deepl": translation})

    assert [row.text for row in offer.rows if row.labels == ("rules",)] == [proposed]


async def test_rules_are_learned_anew_once(service):
    def read(db):
        return [db.execute(f"SELECT count(*) FROM {table}").fetchone() for table in tables]

    tables = ("upgraded_corpora", "rules", "sentence_progress")
    (pending,), (rules,), (indexed,) = before = await service.database.read(read)
    assert not pending and rules and indexed
    await service.clean_up()
    assert await service.database.read(read) == before


@pytest.mark.parametrize(
    ("source", "violating", "wanted"),
    [
        ("The ticket is closed.", "Das Ticket ist geschlossen.", "Der Vorgang ist geschlossen."),
        ("Starling answers quickly.", "Der Star antwortet schnell.", "Starling antwortet schnell."),
    ],
    ids=["term", "untranslated word"],
)
async def test_the_glossary_is_enforced(service, chat, source, violating, wanted):
    offer = await rank(service, chat, source, {"libretranslate": violating, "deepl": wanted})

    assert [row.text for row in offer.rows] == [wanted, violating]
    assert offer.rows[1].problems


def test_the_lexicon_knows_a_word(starling):
    found = starling("lexicon", "--chat", USER, "--from", "en", "--to", "de", "--json", "tea")

    assert json.loads(found.stdout)["translations"][0]["text"] == "Tee"


async def test_an_engine_stays_switched_off(chat):
    assert chat.preferences.disabled == ("azure",)


async def test_the_characters_sent_still_count_against_the_budget(service):
    budget = 1000

    granted = await Ledger(service.database).reserve("deepl", "2027-01", budget, budget)

    assert budget - granted == 262
