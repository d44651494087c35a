"""Stores each update before it is confirmed to Telegram, then has it handled in its turn."""

import asyncio
import logging
from collections import Counter
from contextlib import nullcontext
from functools import partial
from typing import Protocol

from bot.errors import StorageError
from bot.notes import Note
from bot.telegram.failures import retry_on_storage_error
from bot.telegram.inbox.ordering import Ordering, ordering_of
from bot.telegram.store.updates import RawUpdate, UpdateStore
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

CAPACITY = 5_000
CAPACITY_PER_SENDER = 200
# An update that is still unfinished after restarts may be what crashes the process. Such updates
# are tried one at a time, so that the harmless ones get through, and are given up in the end.
ISOLATE_AFTER_ATTEMPTS = 2
GIVE_UP_AFTER_ATTEMPTS = 6


class UpdateHandler(Protocol):
    """What the inbox passes its updates to."""

    async def handle(self, update: RawUpdate, resumed: bool) -> None:
        """Acts on the update, which may be half done if it is `resumed` after a restart."""

    async def refuse(self, update: RawUpdate, reason: Note) -> None:
        """Tells the update's sender that it will not be handled."""


class Inbox:
    """The updates that have arrived and are not finished. Each has a task of its own."""

    def __init__(self, store: UpdateStore, handler: UpdateHandler) -> None:
        self.can_store = True  # false while new updates can't be written to the database
        self._store = store
        self._handler = handler
        self._tasks = Tasks()
        self._latest_in_sequence: dict[str, asyncio.Task[None]] = {}
        self._unfinished_by_sender = Counter[str]()
        self._warned_senders: set[str] = set()
        self._isolation = asyncio.Lock()

    @property
    def unfinished(self) -> int:
        return len(self._tasks)

    @property
    def is_full(self) -> bool:
        return self.unfinished >= CAPACITY

    async def resume(self) -> None:
        """Queues the updates that the last run left unfinished."""
        for update, attempts in await self._store.unfinished():
            self._enqueue(update, attempts)

    async def accept(self, updates: list[RawUpdate]) -> None:
        """Stores and queues the updates. Once this returns, they may be confirmed to Telegram."""
        try:
            new_updates = await self._store.add(updates)
        except StorageError:
            self.can_store = False
            raise
        self.can_store = True
        for update in new_updates:
            self._enqueue(update, attempts=None)

    async def stop(self, grace_seconds: float) -> None:
        """Gives the updates that long to finish. The rest stay stored for the next start."""
        await self._tasks.stop(grace_seconds)

    def _enqueue(self, update: RawUpdate, attempts: int | None) -> None:
        """Starts the update's task. `attempts` is None unless the update is being resumed."""
        ordering = ordering_of(update)
        if self._unfinished_by_sender[ordering.sender] >= CAPACITY_PER_SENDER:
            self._skip(update, ordering.sender)
            return
        latest = self._latest_in_sequence
        earlier = [latest[sequence] for sequence in ordering.waits_for if sequence in latest]
        task = self._tasks.start(self._process(update, attempts, earlier))
        for sequence in ordering.joins:
            latest[sequence] = task
        self._unfinished_by_sender[ordering.sender] += 1
        task.add_done_callback(partial(self._dequeue, ordering))

    def _dequeue(self, ordering: Ordering, task: asyncio.Task[None]) -> None:
        for sequence in ordering.joins:
            if self._latest_in_sequence.get(sequence) is task:
                del self._latest_in_sequence[sequence]
        self._unfinished_by_sender[ordering.sender] -= 1
        if not self._unfinished_by_sender[ordering.sender]:
            del self._unfinished_by_sender[ordering.sender]
            self._warned_senders.discard(ordering.sender)

    def _skip(self, update: RawUpdate, sender: str) -> None:
        """Drops an update from a sender who is over their limit, and tells them the first time."""
        if sender in self._warned_senders:
            self._tasks.start(self._finish(update))
            return
        self._warned_senders.add(sender)
        reason = Note("Too many messages at once: I skipped some from here on. Send them later.")
        self._tasks.start(self._refuse(update, reason))

    async def _process(
        self, update: RawUpdate, attempts: int | None, earlier: list[asyncio.Task[None]]
    ) -> None:
        if earlier:
            await asyncio.wait(earlier)
            earlier.clear()  # otherwise each task would keep all those before it in memory
        if attempts is None:
            await self._handle(update, resumed=False)
        elif attempts < GIVE_UP_AFTER_ATTEMPTS:
            async with self._isolation if attempts >= ISOLATE_AFTER_ATTEMPTS else nullcontext():
                await retry_on_storage_error(self._store.count_attempt, update["update_id"])
                await self._handle(update, resumed=True)
        else:
            log.error("Gave up update %d after %d restarts.", update["update_id"], attempts)
            await self._refuse(update, Note("Something went wrong. Please try again."))

    async def _handle(self, update: RawUpdate, resumed: bool) -> None:
        await retry_on_storage_error(self._handler.handle, update, resumed)
        await self._finish(update)

    async def _refuse(self, update: RawUpdate, reason: Note) -> None:
        await self._finish(update)  # first, since even refusing it may crash the process
        await self._handler.refuse(update, reason)

    async def _finish(self, update: RawUpdate) -> None:
        await retry_on_storage_error(self._store.finish, update["update_id"])
