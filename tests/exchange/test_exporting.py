import csv
import io
import json
import random
import uuid
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from bot.errors import StarlingError
from bot.exchange.formats.registry import EXPORT_FORMATS
from bot.exchange.selection import Selection
from bot.memory.store import phrases
from bot.records import OWNER, Pair, Phrase
from tests.helpers import rank

EN_DE, DE_FR = Pair("en", "de"), Pair("de", "fr")
AWKWARD = ["=", "'", '"', "\t", "\r", "\n", "\x0b", "\0", "#", ",", ";", "<&", "\u2028", "é", "你"]
texts = (
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), min_size=1, max_size=6)
    .map(lambda parts: "".join(parts).strip())
    .filter(bool)
)
pairs = st.sampled_from([EN_DE, DE_FR, Pair("en-US", "en-GB"), Pair("id", "zh-TW")])


async def chat_with(service, stored):
    chat = await service.chats.get(uuid.uuid4().hex)
    await service.database.write(lambda db: [phrases.add(db, chat.id, phrase) for phrase in stored])
    return chat


async def exported(service, chat, format, words=""):
    out = io.BytesIO()
    await service.exporter.write(chat, format, out, Selection.parse(words.split()))
    return out.getvalue()


async def stored_phrases(service, chat):
    return [
        replace(p, id=0)
        for p in await service.database.read(phrases.select, chat.id, "ORDER BY id")
    ]


@pytest.mark.parametrize("format", EXPORT_FORMATS)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(pairs, texts, texts), min_size=1, max_size=4, unique=True))
async def test_export_then_import_gives_the_same_phrases(service, tmp_path, format, rows):
    chat, copy = (
        await chat_with(service, [Phrase(*row) for row in rows]),
        await chat_with(service, []),
    )
    (tmp_path / "file").write_bytes(await exported(service, chat, format))
    await service.importer.import_file(copy, tmp_path / "file")
    assert [(p.pair, p.source, p.target) for p in await stored_phrases(service, copy)] == rows


@pytest.mark.parametrize("format", ["jsonl", "sqlite"])
async def test_picks_and_the_ranking_are_restored(service, chat, tmp_path, format):
    for n in [1, 2, 2, 2, 3, 4, 5, 6]:
        rows = {"a": f"Zimmer {n}", "b": f"Zimmer {n}", "c": f"Der Raum {n}"}
        offer = await rank(service, chat, f"Room {n}", rows)
        await service.picks.add(chat, OWNER, offer, rows["c"])
    (tmp_path / "file").write_bytes(await exported(service, chat, format))
    copy = await chat_with(service, [])
    for into, added in [(copy, 8), (copy, 0), (chat, 0)]:
        assert (await service.importer.import_file(into, tmp_path / "file")).added == added
    assert await exported(service, copy, "jsonl") == await exported(service, chat, "jsonl")
    rows = {"a": "Guten Tag", "b": "Guten Tag", "c": "Hallo"}
    offer = await rank(service, copy, "Hello", rows)
    assert offer.rows[0].text == "Hallo"


async def test_an_undone_pick_and_other_chats_are_not_exported(service, chat):
    await chat_with(service, [Phrase(EN_DE, "Other", "Anders")])
    offer = await rank(service, chat, "Thanks", {"a": "Danke"})
    pick = await service.picks.add(chat, OWNER, offer, "Danke")
    await service.picks.remove(chat, pick.id, OWNER)
    assert await exported(service, chat, "jsonl") == b""


async def test_tmx_is_valid_and_names_each_segments_language(service):
    stored = [Phrase(DE_FR, "Ja\x0b!", "Oui"), Phrase(EN_DE, "Buy:\n- milk\n\n- eggs", "Kauf")]
    root = etree.fromstring(await exported(service, await chat_with(service, stored), "tmx"))
    assert root.xpath("//tuv/@xml:lang") == ["de", "fr", "en", "de"]
    assert root.xpath("//seg")[2].text == stored[1].source


async def test_csv_suits_excel_and_tsv_suits_anki(service):
    chat = await chat_with(service, [Phrase(EN_DE, "=1+1", 'Grüße,\n"你好"')])
    text = (await exported(service, chat, "csv")).decode()
    assert text[0] == "\ufeff"
    assert list(csv.reader(io.StringIO(text)))[1][:2] == ["'=1+1", 'Grüße,\n"你好"']
    assert (await exported(service, chat, "tsv")).decode() == (
        '#separator:tab\n#html:false\n#tags column:3\n=1+1\t"Grüße,\n""你好"""\tstarling::en::de\n'
    )


@pytest.mark.parametrize(
    ("words", "count"),
    [("", 3), ("German en", 2), ("fr", 1), ("1970-01-02", 2), ("de 1970-01-01 1970-01-02", 2)],
)
async def test_a_selection_limits_languages_and_days(service, words, count):
    directions = [EN_DE, Pair("de-AT", "en"), DE_FR]
    stored = [Phrase(p, "a", "b", created=86400 * n + 5) for n, p in enumerate(directions)]
    lines = await exported(service, await chat_with(service, stored), "jsonl", words)
    assert len(lines.splitlines()) == count


@pytest.mark.parametrize("words", ["01/02/2026", "Elvish", "en de fr", "2026-02-01 2026-01-01"])
def test_a_selection_that_makes_no_sense_is_refused(words):
    with pytest.raises(StarlingError):
        Selection.parse(words.split())


@pytest.mark.parametrize("format", EXPORT_FORMATS)
async def test_files_over_the_limit_are_gzipped_and_then_split(service, tmp_path, format):
    noise = random.Random(1).randbytes
    chat = await chat_with(service, [Phrase(EN_DE, noise(30).hex(), "b") for _ in range(400)])

    def files(limit, chat=chat):
        return service.exporter.write_files(chat, format, tmp_path, Selection(), limit)

    assert [path.suffix for path in await files(10**6)] == [EXPORT_FORMATS[format].suffix]
    assert [path.suffix for path in await files(28_000)] == [".gz"]
    copy = await chat_with(service, [])
    assert await files(5000, copy) == []
    for part in await files(5000):
        assert part.stat().st_size <= 5000
        await service.importer.import_file(copy, part)
    assert [size for _, size in await service.corpora.sizes()] == [400, 400]


async def everything(service, chat):
    terms = (await service.glossary.page(chat)).entries
    rules, _ = await service.rules.page(chat, 0, 100)
    listed = {(rule.source, rule.target) for rule in rules}
    return [entry[1:] for entry in terms], listed, await exported(service, chat, "jsonl")


@pytest.mark.parametrize("format", ["jsonl", "sqlite"])
async def test_a_full_export_restores_all_that_an_erasure_deletes(service, chat, tmp_path, format):
    await service.glossary.add_untranslated(chat, "Apple")
    await service.glossary.add(chat, EN_DE, "apple", "Apfel")
    await service.glossary.add(chat, DE_FR, "Vorgang", "dossier")
    for source, target in [("Room 1", "Raum 1"), ("Gate 2 is open", "Tor 2 ist offen")]:
        offer = await rank(service, chat, source, {"a": "Anders"}, user=7)
        await service.picks.add(chat, 8, offer, target)
    (rule, _), _ = await service.rules.page(chat, 0, 100)
    await service.rules.delete(chat, rule.id)
    before = await everything(service, chat)
    (tmp_path / "file").write_bytes(await exported(service, chat, format))

    await service.erase(chat)
    for added in (5, 0):
        assert (await service.importer.import_file(chat, tmp_path / "file")).added == added
        assert await everything(service, chat) == before
    await service.erase(chat, 7)
    assert await stored_phrases(service, chat) == []


async def test_a_term_has_every_field_of_a_phrase_and_is_only_in_a_full_export(service):
    chat = await chat_with(service, [Phrase(EN_DE, "Thanks", "Danke")])
    await service.glossary.add(chat, EN_DE, "ticket", "Vorgang")
    phrase, term = map(json.loads, (await exported(service, chat, "jsonl")).splitlines())
    assert list(term) == [*phrase, "glossary"]
    assert b"Vorgang" not in await exported(service, chat, "jsonl", "2020-01-01")
    assert b"Vorgang" not in await exported(service, chat, "csv")


async def test_a_glossary_alone_is_exported_and_split(service, chat, tmp_path):
    noise = random.Random(1).randbytes
    for _ in range(100):
        await service.glossary.add_untranslated(chat, noise(30).hex())
    copy = await chat_with(service, [])
    for part in await service.exporter.write_files(chat, "jsonl", tmp_path, Selection(), 2000):
        await service.importer.import_file(copy, part)
    assert (await service.glossary.page(copy)).total == 100
