import csv
import io
import random
import uuid
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from bot.corpus import phrases
from bot.notes import StarlingError
from bot.records import OWNER, Pair, Phrase
from bot.service import brought, chats, exporting, importing, picks
from bot.service.exporting import Selection

EN_DE, DE_FR = Pair("en", "de"), Pair("de", "fr")
AWKWARD = ["=", "'", '"', "\t", "\r", "\n", "\x0b", "\0", "#", ",", ";", "<&", "\u2028", "é", "你"]
texts = (
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), min_size=1, max_size=6)
    .map(lambda parts: "".join(parts).strip())
    .filter(bool)
)
pairs = st.sampled_from([EN_DE, DE_FR, Pair("en-US", "en-GB"), Pair("id", "zh-TW")])


async def filled(database, stored):
    chat = await chats.get(database, uuid.uuid4().hex)
    await database.write(lambda db: [phrases.add(db, chat.id, phrase) for phrase in stored])
    return chat


async def exported(database, chat, format, words=""):
    out = io.BytesIO()
    await exporting.export(database, chat, format, out, Selection.parse(words.split()))
    return out.getvalue()


async def held(database, chat):
    return [replace(p, id=0) for p in await database.read(phrases.select, chat.id, "ORDER BY id")]


@pytest.mark.parametrize("format", exporting.FORMATS)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.tuples(pairs, texts, texts), min_size=1, max_size=4, unique=True))
async def test_export_then_import_gives_the_same_phrases(database, tmp_path, format, rows):
    chat, copy = await filled(database, [Phrase(*row) for row in rows]), await filled(database, [])
    (tmp_path / "file").write_bytes(await exported(database, chat, format))
    await importing.import_file(database, copy, tmp_path / "file")
    assert [(p.pair, p.source, p.target) for p in await held(database, copy)] == rows


@pytest.mark.parametrize("format", ["jsonl", "sqlite"])
async def test_picks_and_the_ranking_are_restored(database, chat, tmp_path, format):
    for n in [1, 2, 2, 2, 3, 4, 5, 6]:
        rows = {"a": f"Zimmer {n}", "b": f"Zimmer {n}", "c": f"Der Raum {n}"}
        offer = await brought.rank(database, chat, f"Room {n}", EN_DE, rows)
        await picks.use(database, chat, OWNER, offer, rows["c"])
    (tmp_path / "file").write_bytes(await exported(database, chat, format))
    copy = await filled(database, [])
    for into, added in [(copy, 8), (copy, 0), (chat, 0)]:
        assert (await importing.import_file(database, into, tmp_path / "file")).added == added
    assert await exported(database, copy, "jsonl") == await exported(database, chat, "jsonl")
    rows = {"a": "Guten Tag", "b": "Guten Tag", "c": "Hallo"}
    offer = await brought.rank(database, copy, "Hello", EN_DE, rows)
    assert offer.rows[0].text == "Hallo"


async def test_an_undone_pick_and_other_chats_are_not_exported(database, chat):
    await filled(database, [Phrase(EN_DE, "Other", "Anders")])
    offer = await brought.rank(database, chat, "Thanks", EN_DE, {"a": "Danke"})
    pick = await picks.use(database, chat, OWNER, offer, "Danke")
    await picks.remove(database, chat, pick.id, OWNER)
    assert await exported(database, chat, "jsonl") == b""


async def test_tmx_is_valid_and_marks_each_segments_language(database):
    stored = [Phrase(DE_FR, "Ja\x0b!", "Oui"), Phrase(EN_DE, "Buy:\n- milk\n\n- eggs", "Kauf")]
    root = etree.fromstring(await exported(database, await filled(database, stored), "tmx"))
    assert root.xpath("//tuv/@xml:lang") == ["de", "fr", "en", "de"]
    assert root.xpath("//seg")[2].text == stored[1].source


async def test_csv_suits_excel_and_tsv_suits_anki(database):
    chat = await filled(database, [Phrase(EN_DE, "=1+1", 'Grüße,\n"你好"')])
    text = (await exported(database, chat, "csv")).decode()
    assert text[0] == "\ufeff"
    assert list(csv.reader(io.StringIO(text)))[1][:2] == ["'=1+1", 'Grüße,\n"你好"']
    assert (await exported(database, chat, "tsv")).decode() == (
        '#separator:tab\n#html:false\n#tags column:3\n=1+1\t"Grüße,\n""你好"""\tstarling::en::de\n'
    )


@pytest.mark.parametrize(
    ("words", "count"),
    [("", 3), ("German en", 2), ("fr", 1), ("1970-01-02", 2), ("de 1970-01-01 1970-01-02", 2)],
)
async def test_selection(database, words, count):
    directions = [EN_DE, Pair("de-AT", "en"), DE_FR]
    stored = [Phrase(p, "a", "b", created=86400 * n + 5) for n, p in enumerate(directions)]
    lines = await exported(database, await filled(database, stored), "jsonl", words)
    assert len(lines.splitlines()) == count


@pytest.mark.parametrize("words", ["01/02/2026", "Elvish", "en de fr", "2026-02-01 2026-01-01"])
def test_a_selection_that_makes_no_sense_is_refused(words):
    with pytest.raises(StarlingError):
        Selection.parse(words.split())


@pytest.mark.parametrize("format", exporting.FORMATS)
async def test_files_are_packed_then_split(database, tmp_path, format):
    noise = random.Random(1).randbytes
    chat = await filled(database, [Phrase(EN_DE, noise(30).hex(), "b") for _ in range(400)])

    def files(limit, chat=chat):
        return exporting.export_files(database, chat, format, tmp_path, Selection(), limit)

    assert [path.suffix for path in await files(10**6)] == [exporting.FORMATS[format].suffix]
    assert [path.suffix for path in await files(28_000)] == [".gz"]
    copy = await filled(database, [])
    assert await files(5000, copy) == []
    for part in await files(5000):
        assert part.stat().st_size <= 5000
        await importing.import_file(database, copy, part)
    assert [size for _, size in await exporting.corpora(database)] == [400, 400]
