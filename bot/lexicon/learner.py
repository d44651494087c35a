"""Keeps the lexicon up to date, by building the parts that the corpus has outgrown."""

import asyncio
from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from bot.lexicon import extraction
from bot.lexicon import store as stored
from bot.records import Phrase
from bot.storage import workers
from bot.storage.database import Connection, Database

MAX_PAIRS = 200_000  # the latest of a direction that the lexicon covers
PART = 170_000_000  # the most work that goes into one, as `_work` counts it
SMALL_PART = PART // 30
FEW_PAIRS = 300  # align poorly alone, so they are built again with those that follow
ROWS_PER_WRITE = 2_000

Batch = list[tuple[int, str, str]]

# One large part at a time bounds the memory that it takes.
_building: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()


def learn(db: Connection, chat: int, pick: Phrase) -> None:
    """Does nothing, to keep a pick quick. The next lookup takes in the latest picks."""


def unlearn(db: Connection, chat: int, phrase: Phrase) -> None:
    """Does nothing: a trigger in the database marks the phrase's part as stale."""


async def relearn(database: Database, chat: int, direction: str, effort: float) -> None:
    """Drops the parts that an import or an erasure has outdated, and builds the newest."""
    await drop_outdated(database, chat, direction)
    await build_next(database, chat, direction, effort)


async def complete(database: Database, chat: int, direction: str) -> None:
    while await build_next(database, chat, direction):
        pass


async def build_next(database: Database, chat: int, direction: str, share: float = 1) -> bool:
    """Builds the newest missing part, at that share of full size, and says if there was one."""
    async with _building.setdefault(database.path, asyncio.Lock()):
        batch = await database.scan(_next_batch, chat, direction, int(PART * share))
        await _build(database, chat, direction, batch)
    return bool(batch)


async def top_up(database: Database, chat: int, direction: str) -> None:
    """Takes in the latest picks, which is quick. Larger gaps wait for `complete`."""
    batch = await database.read(_next_batch, chat, direction, SMALL_PART, whole=True)
    await _build(database, chat, direction, batch)


async def drop_outdated(database: Database, chat: int, direction: str) -> None:
    if outdated := await database.scan(stored.outdated, chat, direction):
        await database.write(stored.retire, outdated)
        await _sweep(database, chat)


async def _build(database: Database, chat: int, direction: str, batch: Batch) -> None:
    if not batch:
        return
    part = await database.write(
        stored.begin, chat, direction, batch[-1][0], batch[0][0], len(batch)
    )
    async with workers.stream_learning(partial(_extract, batch), len(batch)) as steps:
        async for backward, links in steps:
            await database.write_batch(stored.add, part, backward, links)
    await database.write(stored.show, part)
    await _sweep(database, chat)


def _extract(batch: Batch) -> Generator[tuple[bool, list[extraction.Link]], None, None]:
    for backward, links in zip((False, True), extraction.extract(batch), strict=True):
        for start in range(0, len(links), ROWS_PER_WRITE):
            yield backward, links[start : start + ROWS_PER_WRITE]


async def _sweep(database: Database, chat: int) -> None:
    while await database.write_batch(stored.sweep, chat, ROWS_PER_WRITE):
        pass


def _next_batch(
    db: Connection, chat: int, direction: str, budget: int, whole: bool = False
) -> Batch:
    """The newest phrases that no sound part covers. If `whole`, only a gap that fits the budget."""
    parts = [part for part in stored.parts(db, chat, direction) if not part.stale]
    before, covered = stored.NO_LIMIT, 0
    for n, after in enumerate([*(part.last for part in parts), 0]):
        if covered >= MAX_PAIRS:
            break
        batch, left = _take(db, chat, direction, after, before, budget)
        if left < 0:
            return [] if whole else batch
        if batch:
            return batch + _joining(db, chat, direction, parts[n:], len(batch), left)
        if after:
            before, covered = parts[n].first, covered + parts[n].size
    return []


def _joining(
    db: Connection, chat: int, direction: str, older: Sequence[stored.Part], size: int, budget: int
) -> Batch:
    """The phrases of older parts that are no larger, so that parts stay few and grow."""
    batch: Batch = []
    for part in older:
        if part.size > max(FEW_PAIRS, size + len(batch)):
            break
        before = batch[-1][0] if batch else part.last + 1
        more, budget = _take(db, chat, direction, part.first - 1, before, budget)
        if budget < 0:
            break
        batch += more
    return batch


def _take(
    db: Connection, chat: int, direction: str, after: int, before: int, budget: int
) -> tuple[Batch, int]:
    """The newest phrases of a range until the budget is spent, and what is left of it."""
    batch = []
    for phrase in stored.between(db, chat, direction, after, before):
        batch.append(phrase)
        budget -= _work(*phrase[1:])
        if budget < 0:
            break
    return batch, budget


def _work(source: str, target: str) -> int:
    """Reading goes with a pair's length, and aligning with the square of a sentence's."""
    length = len(source.encode()) + len(target.encode())
    return (length + 20) * (min(length, 600) // 4 + 60)
