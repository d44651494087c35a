"""Stores each update before it is confirmed, then handles it once, in its chat's order."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Iterable
from contextlib import nullcontext
from typing import Protocol, TypeVar

from bot.errors import StorageError
from bot.notes import Note
from bot.storage.database import Database
from bot.telegram.store import updates
from bot.telegram.store.updates import Raw

log = logging.getLogger(__name__)

T = TypeVar("T")

CAPACITY = 5_000
CAPACITY_PER_SENDER = 200
# Restarts after which an unfinished update is handled alone, and after which it is given up:
# one that crashes the process must not take others with it.
SUSPECT_AFTER, GIVE_UP_AFTER = 2, 6
STORAGE_PAUSE_SECONDS = 2


class Handler(Protocol):
    async def handle(self, update: Raw, resumed: bool) -> None: ...

    async def refuse(self, update: Raw, why: Note) -> None: ...


async def insist(attempt: Callable[[], Awaitable[T]]) -> T:
    """Tries until the disk has room and the database is free."""
    told = False
    while True:
        try:
            return await attempt()
        except StorageError as error:
            if not told:
                log.error("%s Starling waits and keeps trying.", error)
            told = True
            await asyncio.sleep(STORAGE_PAUSE_SECONDS)


class Inbox:
    def __init__(self, database: Database, handler: Handler) -> None:
        self._database = database
        self._handler = handler
        self._tasks: set[asyncio.Task[None]] = set()
        self._last: dict[Hashable, asyncio.Task[None]] = {}
        self._backlog = Counter[Hashable]()
        self._flooding: set[Hashable] = set()
        self._alone = asyncio.Lock()
        self.storing = True

    def __len__(self) -> int:
        return len(self._tasks)

    @property
    def full(self) -> bool:
        return len(self) >= CAPACITY

    async def resume(self) -> None:
        for update, attempts in await self._database.read(updates.unfinished):
            self._queue(update, attempts)

    async def accept(self, arrived: list[Raw]) -> None:
        """When this returns, the updates may be confirmed to Telegram."""
        try:
            new = await self._database.write(updates.add, arrived)
        except StorageError:
            self.storing = False
            raise
        self.storing = True
        for update in new:
            self._queue(update)

    async def drain(self, seconds: float) -> None:
        """What isn't finished in time stays stored for the next start."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        await cancel(self._tasks)

    def _queue(self, update: Raw, attempts: int | None = None) -> None:
        lanes, follows, sender = _place(update)
        if self._backlog[sender] >= CAPACITY_PER_SENDER:
            self._track(self._turn_away(update, tell=sender not in self._flooding))
            self._flooding.add(sender)
            return
        earlier = [self._last[key] for key in follows if key in self._last]
        task = self._track(self._process(update, attempts, earlier))
        self._last |= dict.fromkeys(lanes, task)
        self._backlog[sender] += 1

        def leave(_: object) -> None:
            for lane in lanes:
                if self._last.get(lane) is task:
                    del self._last[lane]
            self._backlog[sender] -= 1
            if not self._backlog[sender]:
                del self._backlog[sender]
                self._flooding.discard(sender)

        task.add_done_callback(leave)

    def _track(self, work: Awaitable[None]) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _process(
        self, update: Raw, attempts: int | None, earlier: list[asyncio.Task[None]]
    ) -> None:
        if earlier:
            await asyncio.wait(earlier)
            earlier.clear()  # or each task would keep all before it alive
        if attempts is None:
            await insist(lambda: self._handler.handle(update, resumed=False))
        elif attempts < GIVE_UP_AFTER:
            async with self._alone if attempts >= SUSPECT_AFTER else nullcontext():
                await self._record(updates.count_attempt, update)
                await insist(lambda: self._handler.handle(update, resumed=True))
        else:
            log.error("Gave up update %d after %d restarts.", update["update_id"], attempts)
            await self._record(updates.finish, update)
            await self._handler.refuse(update, Note("Something went wrong. Please try again."))
        await self._record(updates.finish, update)

    async def _turn_away(self, update: Raw, tell: bool) -> None:
        await self._record(updates.finish, update)
        if tell:
            why = Note("Too many messages at once: I skipped some from here on. Send them later.")
            await self._handler.refuse(update, why)

    async def _record(self, change: Callable[..., None], update: Raw) -> None:
        await insist(lambda: self._database.write(change, update["update_id"]))


async def cancel(tasks: Iterable[asyncio.Task[T]]) -> None:
    if running := list(tasks):
        for task in running:
            task.cancel()
        await asyncio.wait(running)


def _place(update: Raw) -> tuple[list[Hashable], list[Hashable], Hashable]:
    """The lanes that the update joins, those that it waits for, and its sender.

    A tap waits only for taps on the same message, not behind slow translations. A message also
    waits for the chat's latest tap, which may change what it gets.
    """
    event: Raw = next((value for value in update.values() if isinstance(value, dict)), {})
    user = (event.get("sender_chat") or event.get("from", {})).get("id")
    message = event.get("message") or event
    chat = message.get("chat", {}).get("id", user)
    if "inline_query" in update:
        typing = ("typing", user)
        return [typing], [typing], typing
    taps, messages = ("taps", chat), ("messages", chat)
    if "callback_query" not in update:
        return [messages], [messages, taps], (messages, user)
    # An erasure must also catch the messages that are still on their way.
    follows: list[Hashable] = [(taps, message.get("message_id"))]
    follows += [messages] * event.get("data", "").startswith("forget:")
    return [*follows, taps], follows, (taps, user)
