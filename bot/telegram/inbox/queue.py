"""Stores each update before it is confirmed to Telegram, then has it handled in its turn."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Protocol

from bot.errors import StorageError
from bot.notes import Note
from bot.telegram.inbox import crashes
from bot.telegram.inbox.capacity import Capacity
from bot.telegram.inbox.ordering import Ordering, ordering_of
from bot.telegram.storage_faults import StorageFaults
from bot.telegram.store.updates import RawUpdate, UnfinishedUpdate, UpdateStore
from bot.telegram.tasks import Tasks

log = logging.getLogger(__name__)

# The kinds of update that the bot asks Telegram for.
UPDATE_TYPES = [
    "message",
    "edited_message",
    "callback_query",
    "inline_query",
    "chosen_inline_result",
    "my_chat_member",
]


class UpdateHandler(Protocol):
    """What the inbox passes its updates to."""

    async def handle(self, update: RawUpdate, resumed: bool) -> None:
        """Acts on the update, which may be half done if it is `resumed` after a restart."""

    async def refuse(self, update: RawUpdate, reason: Note) -> None:
        """Tells the update's sender that it will not be handled."""

    async def announce_delay(self, updates: list[RawUpdate], cause: Note) -> None:
        """Tells the updates' senders that they must wait, since nothing can be stored."""


class Inbox:
    """The updates that have arrived and are not finished. Each has a task of its own."""

    def __init__(self, store: UpdateStore, handler: UpdateHandler, faults: StorageFaults) -> None:
        self._store = store
        self._handler = handler
        self._faults = faults
        self._tasks = Tasks()
        self._capacity = Capacity()
        self._latest_in_sequence: dict[str, asyncio.Task[None]] = {}
        self._running_alone = asyncio.Lock()
        self._finished_but_stored: set[int] = set()  # the ids of updates whose content is to go

    @property
    def unfinished(self) -> int:
        return len(self._tasks)

    @property
    def is_full(self) -> bool:
        return self._capacity.is_full

    async def resume(self) -> None:
        """Queues the updates that the last run left unfinished."""
        unfinished = await self._store.unfinished()
        crashes.count_crash(unfinished)
        with suppress(StorageError):  # the updates report it when they run
            await self._store.save_crashes(unfinished)
        delays = crashes.start_delays(unfinished)
        for stored in unfinished:
            start_time = time.monotonic() + delays[stored.id]
            self._enqueue(stored.update, partial(self._resume, stored, start_time))

    async def accept(self, updates: list[RawUpdate]) -> None:
        """Stores and queues the updates. Once this returns, they may be confirmed to Telegram."""
        try:
            new_updates = await self._faults.retry(self._store.add, updates)
        except StorageError as error:
            self._tasks.start(self._handler.announce_delay(updates, error.note))
            raise
        for update in new_updates:
            self._enqueue(update, partial(self._handle, update, resumed=False))

    async def stop(self, grace_seconds: float) -> None:
        """Gives the updates that long to finish. The rest stay stored for the next start."""
        await self._tasks.stop(grace_seconds)
        with suppress(StorageError):
            await self._store.finish(self._finished_but_stored)
            await self._store.mark_all_stopped()

    def _enqueue(self, update: RawUpdate, work: Callable[[], Awaitable[None]]) -> None:
        """Starts a task that does the work when it is the update's turn."""
        ordering = ordering_of(update)
        if not self._capacity.has_room_for(ordering):
            self._skip(update, ordering)
            return
        latest = self._latest_in_sequence
        earlier = [latest[sequence] for sequence in ordering.waits_for if sequence in latest]
        task = self._tasks.start(_run_after(earlier, work))
        for sequence in ordering.joins:
            latest[sequence] = task
        self._capacity.add(ordering)
        task.add_done_callback(partial(self._dequeue, ordering))

    def _dequeue(self, ordering: Ordering, task: asyncio.Task[None]) -> None:
        for sequence in ordering.joins:
            if self._latest_in_sequence.get(sequence) is task:
                del self._latest_in_sequence[sequence]
        self._capacity.remove(ordering)

    def _skip(self, update: RawUpdate, ordering: Ordering) -> None:
        """Drops an update whose sender or chat is over its limit, and says so the first time."""
        if self._capacity.should_warn(ordering):
            note = Note("Too many messages at once: I skipped some from here on. Send them later.")
            self._tasks.start(self._refuse(update, note))
        else:
            self._tasks.start(self._finish(update))

    async def _resume(self, stored: UnfinishedUpdate, start_time: float) -> None:
        if stored.crashes >= crashes.GIVE_UP_AFTER_CRASHES:
            log.error("Gave up update %d, which crashes the process.", stored.id)
            await self._refuse(stored.update, Note("Something went wrong. Please try again."))
            return
        await asyncio.sleep(start_time - time.monotonic())
        alone = stored.crashes >= crashes.RUN_ALONE_AFTER_CRASHES
        async with self._running_alone if alone else nullcontext():
            with suppress(StorageError):
                await self._store.mark_started(stored.id)
            await self._handle(stored.update, resumed=True)

    async def _handle(self, update: RawUpdate, resumed: bool) -> None:
        started = time.monotonic()
        await self._handler.handle(update, resumed)
        await self._finish(update)
        self._faults.clear(working_since=started)

    async def _refuse(self, update: RawUpdate, reason: Note) -> None:
        await self._finish(update)  # first, since even refusing it may crash the process
        await self._handler.refuse(update, reason)

    async def _finish(self, update: RawUpdate) -> None:
        """Deletes the update's content. If that fails, it is deleted with the next update's."""
        update_ids = {update["update_id"], *self._finished_but_stored}
        try:
            await self._faults.retry(self._store.finish, update_ids)
        except StorageError:
            self._finished_but_stored |= update_ids
        else:
            self._finished_but_stored -= update_ids


async def _run_after(
    earlier: list[asyncio.Task[None]], work: Callable[[], Awaitable[None]]
) -> None:
    if earlier:
        await asyncio.wait(earlier)
        earlier.clear()  # otherwise each task would keep all those before it in memory
    await work()
