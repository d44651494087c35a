import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.accounts.store import chats
from bot.errors import StarlingError, StorageError
from bot.storage import schema
from bot.storage.database import FILE_NAME, open_database


@pytest.fixture
def db(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as db:
        schema.migrate(db)
        chats.ensure(db, "kept")
        yield db


def with_next(folder, sql):
    migrations = shutil.copytree(schema.MIGRATIONS, folder / "migrations")
    following = migrations / f"{len(list(migrations.iterdir())) + 1:04}"
    following.mkdir()
    (following / "change.sql").write_text(sql)
    return migrations


def test_a_populated_database_is_migrated_once(db, tmp_path):
    before = schema.version(db)
    migrations = with_next(tmp_path, "ALTER TABLE chats ADD COLUMN note TEXT;\n")
    for _ in range(2):
        schema.migrate(db, migrations)

    assert schema.version(db) == before + 1
    assert chats.find(db, "kept")


def test_a_failed_migration_changes_nothing(db, tmp_path):
    before = schema.version(db)
    with pytest.raises(sqlite3.OperationalError):
        schema.migrate(db, with_next(tmp_path, "DELETE FROM chats;\nNONSENSE;\n"))

    assert schema.version(db) == before
    assert chats.find(db, "kept")


def test_a_newer_database_is_refused(db):
    db.execute("PRAGMA user_version = 999")

    with pytest.raises(StarlingError, match="newer Starling"):
        schema.migrate(db)


async def test_a_file_that_is_no_database_is_named_as_damaged(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 100)

    with pytest.raises(StorageError, match="damaged"):
        async with open_database(tmp_path):
            pass


async def test_a_full_disk_is_named_and_changes_nothing(database):
    await database.write(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())

    with pytest.raises(StorageError, match="disk is full"):
        await database.write(chats.ensure, "large", "x" * 100_000)

    assert await database.read(chats.find, "large") is None
