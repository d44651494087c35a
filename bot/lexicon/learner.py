"""Keeps the lexicon up to date, by building its missing parts and dropping outdated ones."""

import asyncio
from collections.abc import Generator
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from bot.lexicon import extraction, parts, store
from bot.lexicon.extraction import PhraseTexts
from bot.lexicon.links import Link
from bot.records import Phrase
from bot.storage import workers
from bot.storage.database import Connection, Database

# The most work that goes into one part, as `parts` estimates it: about 20,000 short phrases.
PART_BUDGET = 170_000_000
# The most that a message may wait for.
QUICK_BUDGET = PART_BUDGET // 30
LINKS_PER_WRITE = 2_000

# A lock for each database. Building one large part at a time bounds the memory.
_build_locks: WeakValueDictionary[Path, asyncio.Lock] = WeakValueDictionary()


def learn(db: Connection, chat: int, pick: Phrase) -> None:
    """Does nothing, to keep a pick quick. The next lookup takes in the latest picks."""


def unlearn(db: Connection, chat: int, phrase: Phrase) -> None:
    """Does nothing: a trigger in the database marks the phrase's part as stale."""


async def relearn(database: Database, chat: int, direction: str, effort: float) -> None:
    """Drops the parts that an import or an erasure has outdated, and builds the newest."""
    if outdated := await database.scan(store.outdated_parts, chat, direction):
        await database.write(store.retire_parts, outdated)
        await _delete_retired(database, chat)
    await _build_next(database, chat, direction, int(PART_BUDGET * effort))


async def build_all(database: Database, chat: int, direction: str) -> None:
    """Builds every missing part, which can take seconds for each."""
    while await _build_next(database, chat, direction, PART_BUDGET):
        pass


async def build_if_quick(database: Database, chat: int, direction: str) -> None:
    """Builds the newest missing part if it is small, as after a few picks."""
    plan = await database.read(_plan_next, chat, direction, QUICK_BUDGET)
    if plan.phrases and plan.fills_gap:
        await _build(database, chat, direction, plan.phrases)


async def _build_next(database: Database, chat: int, direction: str, budget: int) -> bool:
    """Builds the newest missing part, and returns whether there was one."""
    async with _build_locks.setdefault(database.path, asyncio.Lock()):
        plan = await database.scan(_plan_next, chat, direction, budget)
        if not plan.phrases:
            return False
        await _build(database, chat, direction, plan.phrases)
        return True


def _plan_next(db: Connection, chat: int, direction: str, budget: int) -> parts.Plan:
    read_between = partial(store.phrases_between, db, chat, direction)
    return parts.plan_next(store.ready_parts(db, chat, direction), read_between, budget)


async def _build(database: Database, chat: int, direction: str, phrases: list[PhraseTexts]) -> None:
    """Builds a part from the phrases, and puts it in the place of those that it overlaps."""
    part = await database.write(store.begin_part, chat, direction, phrases)
    if part is None:
        return
    async with workers.stream_learning(partial(_extract, phrases), len(phrases)) as batches:
        async for backward, links in batches:
            await database.write_batch(store.add_links, part, backward, links)
    await database.write(store.finish_part, part)
    await _delete_retired(database, chat)


def _extract(phrases: list[PhraseTexts]) -> Generator[tuple[bool, list[Link]], None, None]:
    """Yields the links for one write at a time, after whether they lead from the targets' words."""
    forward_links, backward_links = extraction.extract(phrases)
    for backward, links in ((False, forward_links), (True, backward_links)):
        for start in range(0, len(links), LINKS_PER_WRITE):
            yield backward, links[start : start + LINKS_PER_WRITE]


async def _delete_retired(database: Database, chat: int) -> None:
    while await database.write_batch(store.delete_some_retired, chat, LINKS_PER_WRITE):
        pass
