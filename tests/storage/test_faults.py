"""A full disk and a damaged page are reported with their cause, and lose nothing."""

import pickle

import pytest

from bot.errors import DamagedDatabaseError, StorageError
from bot.storage.database import FILE_NAME
from bot.storage.scrubbing import unallocated_region
from tests.helpers import opened


def table(folder, size):
    path = folder / "phrases.csv"
    path.write_text("en,de\n" + "".join(f"Room {n},Zimmer {n}\n" for n in range(size)))
    return path


async def test_an_import_onto_a_full_disk_changes_nothing(service, chat, tmp_path):
    def limit_size(db, pages):
        db.execute(f"PRAGMA max_page_count = {pages}").fetchall()

    await service.importer.import_file(chat, table(tmp_path, 3))
    await service.database.write(limit_size, 1)
    with pytest.raises(StorageError, match="disk is full"):
        await service.importer.import_file(chat, table(tmp_path, 1500))
    assert [size for _, size in await service.corpora.sizes()] == [3]
    await service.database.write(limit_size, 10**6)
    assert (await service.importer.import_file(chat, table(tmp_path, 1500))).added == 1497


async def test_a_damaged_page_stops_an_erasure_with_its_cause(tmp_path):
    async with opened(tmp_path) as service:
        chat = await service.chats.get("test")
        await service.importer.import_file(chat, table(tmp_path, 3))
    path = tmp_path / "data" / FILE_NAME
    content = bytearray(path.read_bytes())
    content[content.index(b"Room 1Zimmer 1") // 4096 * 4096] = 0xFF
    path.write_bytes(content)
    async with opened(tmp_path) as service:
        with pytest.raises(DamagedDatabaseError):
            await service.erase(chat)


def test_an_error_keeps_its_class_on_the_way_from_a_worker_process():
    received = pickle.loads(pickle.dumps(DamagedDatabaseError()))
    assert isinstance(received, DamagedDatabaseError)
    assert str(received) == str(received.note) == str(DamagedDatabaseError())


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("0d 0000 0001 0f00 00 0f00", range(10, 0xF00)),
        ("05 0000 0001 0f00 00 00000002 0f00", range(14, 0xF00)),
        ("0d 0000 0001 0f00 00 0e00", range(0)),  # a cell lies before the stated start
        ("0d 0000 ffff 0f00 00", range(0)),
        ("0d 0000 0000 ffff 00", range(0)),
        ("00 0000 0d", range(0)),  # an overflow page
    ],
)
def test_only_a_sound_b_tree_page_has_a_region_to_clear(start, expected):
    assert unallocated_region(bytes.fromhex(start).ljust(4096, b"x")) == expected
