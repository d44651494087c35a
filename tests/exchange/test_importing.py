import asyncio

import pytest

from bot.errors import StarlingError
from bot.glossary import lookup as glossary
from bot.memory.store import matches
from bot.records import Pair, Term


def write_table(tmp_path, count, ending=""):
    path = tmp_path / "table.csv"
    rows = "".join(f"Open door number {n},Öffne Tür Nummer {n}\n" for n in range(count))
    path.write_text(f"en,de\n{rows}{ending}", encoding="utf-8")
    return path


def count_stored(db):
    return db.execute("SELECT count(*) FROM stored_phrases").fetchone()[0]


async def test_the_report_counts_and_explains(service, chat, tmp_path):
    path = write_table(
        tmp_path, 2, f"Open door number 0,Öffne Tür Nummer 0\nLonely,\n{'a' * 20001},b\n"
    )
    report = await service.importer.import_file(chat, path)
    assert list(map(str, report.notes())) == [
        "Added 2 phrases.",
        "Skipped 1 entry that was already there.",
        "Skipped 1 entry with an empty side (line 5).",
        "Skipped 1 entry that is too long (line 6).",
        "Languages: en → de.",
        "Encoding: utf-8.",
    ]
    near = await service.database.read(
        matches.nearest, chat.id, Pair("en", "de"), "Open door number 1 now"
    )
    assert near[0].phrase.target == "Öffne Tür Nummer 1"


async def test_a_tmx_file_that_is_cut_off_changes_nothing(service, chat, tmp_path):
    unit = '<tu><tuv lang="en"><seg>a{0}</seg></tuv><tuv lang="de"><seg>b</seg></tuv></tu>\n'
    (tmp_path / "cut").write_text("<tmx><body>" + "".join(map(unit.format, range(2000)))[:-30])
    with pytest.raises(StarlingError, match="cut off at line 2000"):
        await service.importer.import_file(chat, tmp_path / "cut")
    assert await service.database.read(count_stored) == 0


async def test_two_imports_at_once_add_each_pair_once(service, chat, tmp_path):
    path = write_table(tmp_path, 700)
    reports = await asyncio.gather(*(service.importer.import_file(chat, path) for _ in "ab"))
    assert sorted(report.added for report in reports) == [0, 700]


async def test_an_import_is_hidden_until_done_and_deleted_only_once_abandoned(
    service, chat, tmp_path
):
    begun = asyncio.Event()
    path = write_table(tmp_path, 5000)
    task = asyncio.create_task(
        service.importer.import_file(chat, path, progress=lambda _: begun.set())
    )
    await begun.wait()
    await service.clean_up()
    task.cancel()
    await asyncio.wait([task])
    assert await service.database.read(count_stored) > 0
    assert await service.corpora.search(chat, "", None, 5) == []
    await service.clean_up()
    assert await service.database.read(count_stored) == 0


async def test_a_glossary_import_adds_terms_and_no_phrases(service, chat, tmp_path):
    (tmp_path / "terms").write_text("en,de\nticket,Vorgang\n")
    for added, sentence in [(1, "Added 1 term."), (0, "Added 0 terms.")]:
        report = await service.importer.import_file(chat, tmp_path / "terms", glossary=True)
        assert report.added == added
        assert str(report.notes()[0]) == sentence
    found = await service.database.read(
        glossary.occurring, chat.id, Pair("en", "de"), "Your ticket"
    )
    assert found == (Term("ticket", "Vorgang"),)
    assert await service.database.read(count_stored) == 0
