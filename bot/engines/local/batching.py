"""Dynamic batching: puts the sentences of many messages into one call to a model."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

from bot.engines.base import Hypotheses

MAX_SENTENCES = 96  # larger batches gain little, and keep the next message waiting

RunModel = Callable[[list[str]], Sequence[Hypotheses]]


@dataclass(slots=True)
class _QueuedMessage:
    sentences: Sequence[str]
    future: asyncio.Future[list[Hypotheses]]
    taken: int = 0  # how many of the sentences have gone into a batch
    results: list[Hypotheses] = field(default_factory=list)

    def add_result(self, hypotheses: Hypotheses) -> None:
        """Takes the next sentence's hypotheses, and completes the future after the last."""
        self.results.append(hypotheses)
        if len(self.results) == len(self.sentences) and not self.future.done():
            self.future.set_result(self.results)

    def fail(self, error: Exception) -> None:
        if not self.future.done():
            self.future.set_exception(error)


class Batcher:
    """Calls `run_model` on `thread`, one batch at a time.

    An idle model starts at once. Whatever arrives while it works goes into the next batch.
    """

    def __init__(self, run_model: RunModel, thread: Executor) -> None:
        self._run_model = run_model
        self._thread = thread
        self._queue: deque[_QueuedMessage] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def translate(self, sentences: Sequence[str]) -> list[Hypotheses]:
        """Returns the hypotheses of each sentence. Cancelling drops those not yet in a batch."""
        message = _QueuedMessage(sentences, asyncio.get_running_loop().create_future())
        self._queue.append(message)
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._run_until_idle())
        return await message.future

    async def _run_until_idle(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._take_batch():
            messages = [message for message, _ in batch]
            sentences = [sentence for _, sentence in batch]
            try:
                results = await loop.run_in_executor(self._thread, self._run_model, sentences)
            except Exception as error:
                for message in messages:
                    message.fail(error)
            else:
                for message, hypotheses in zip(messages, results, strict=True):
                    message.add_result(hypotheses)

    def _take_batch(self) -> list[tuple[_QueuedMessage, str]]:
        """Takes a sentence from each message in turn, so that a long one delays no short one."""
        batch: list[tuple[_QueuedMessage, str]] = []
        while self._queue and len(batch) < MAX_SENTENCES:
            message = self._queue.popleft()
            if message.future.done():  # it was cancelled, or has failed
                continue
            batch.append((message, message.sentences[message.taken]))
            message.taken += 1
            if message.taken < len(message.sentences):
                self._queue.append(message)
        return batch
