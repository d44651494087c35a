import asyncio
import threading

import pytest

from bot.storage.database import open_database

# SQLite copies the write-ahead log into the database when it has 1,000 pages of 4 kB.
CHECKPOINT_BYTES = 1000 * 4096


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path) as database:
        await database.write(lambda db: db.execute("CREATE TABLE samples (value)").fetchall())
        yield database


@pytest.fixture(params=["write", "write_durably"])
def write(database, request):
    return getattr(database, request.param)


def add(db, value):
    db.execute("INSERT INTO samples VALUES (?)", (value,))


def stored(db):
    return [value for (value,) in db.execute("SELECT value FROM samples")]


async def test_an_error_rolls_the_transaction_back_and_reaches_the_caller(database, write):
    def add_and_fail(db):
        add(db, "rolled back")
        raise LookupError("the cause")

    with pytest.raises(LookupError, match="the cause"):
        await write(add_and_fail)
    await write(add, "later")

    assert await database.read(stored) == ["later"]


async def test_a_cancelled_caller_leaves_later_transactions_working(database, write):
    started, may_finish = threading.Event(), threading.Event()

    def add_slowly(db):
        add(db, "begun")
        started.set()
        may_finish.wait()
        add(db, "finished")

    running = asyncio.create_task(write(add_slowly))
    queued = asyncio.create_task(write(stored))
    await asyncio.to_thread(started.wait)
    running.cancel()
    queued.cancel()
    await asyncio.wait([running, queued])
    may_finish.set()
    await write(add, "later")

    assert running.cancelled() and queued.cancelled()
    assert await database.read(stored) == ["begun", "finished", "later"]


async def test_the_write_ahead_log_does_not_grow_with_the_writes(database, write):
    value = bytes(100_000)
    for _ in range(5 * CHECKPOINT_BYTES // len(value)):
        await write(add, value)
        await database.read(lambda db: db.execute("SELECT count(*) FROM samples").fetchone())

    log = database.path.with_name(database.path.name + "-wal")
    assert log.stat().st_size < 2 * CHECKPOINT_BYTES
