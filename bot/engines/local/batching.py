"""One call to a model for the sentences of many chats."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

from bot.engines.base import Hypotheses

MAX_SENTENCES = 96  # larger batches gain little, and keep the next message waiting


@dataclass(slots=True)
class _Order:
    texts: Sequence[str]
    future: asyncio.Future[list[Hypotheses]]
    taken: int = 0
    results: list[Hypotheses] = field(default_factory=list)


class Batcher:
    """Runs `work` on `thread`. An idle one starts at once; what arrives meanwhile goes next."""

    def __init__(self, work: Callable[[list[str]], Sequence[Hypotheses]], thread: Executor) -> None:
        self._thread = thread
        self._work = work
        self._orders: deque[_Order] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def translate(self, texts: Sequence[str]) -> list[Hypotheses]:
        order = _Order(texts, asyncio.get_running_loop().create_future())
        self._orders.append(order)
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await order.future

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while batch := self._take():
            try:
                results = await loop.run_in_executor(
                    self._thread, self._work, [text for _, text in batch]
                )
            except Exception as error:
                for order, _ in batch:
                    if not order.future.done():
                        order.future.set_exception(error)
                continue
            for (order, _), result in zip(batch, results, strict=True):
                order.results.append(result)
                if len(order.results) == len(order.texts) and not order.future.done():
                    order.future.set_result(order.results)

    def _take(self) -> list[tuple[_Order, str]]:
        """A sentence from each order in turn, so that a long message holds up no short one."""
        batch: list[tuple[_Order, str]] = []
        while self._orders and len(batch) < MAX_SENTENCES:
            order = self._orders.popleft()
            if not order.future.done():
                batch.append((order, order.texts[order.taken]))
                order.taken += 1
                if order.taken < len(order.texts):
                    self._orders.append(order)
        return batch
