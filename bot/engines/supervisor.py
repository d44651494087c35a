"""One engine behind its deadline, its limit on requests, its budget and its rests."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence

from prometheus_client import Counter, Histogram

from bot.engines import layout, masking
from bot.engines.answers import Answer, Job, Status
from bot.engines.base import Engine, Hypotheses, Options
from bot.engines.budget import DEFAULT_CHARACTERS, Budget, Ledger
from bot.engines.faults import Cause, Fault, explain
from bot.engines.health import Health
from bot.notes import Note
from bot.records import Pair

MAX_WAITING = 2_000  # messages for one engine; further ones are refused at once

LATENCY = Histogram("starling_engine_seconds", "An engine's time to answer.", ["engine"])
ERRORS = Counter("starling_engine_errors", "Messages that an engine failed.", ["engine", "cause"])

# The service turned the request down, so it charges nothing.
_UNBILLED = (Cause.KEY, Cause.SETUP, Cause.QUOTA, Cause.RATE, Cause.UNAVAILABLE, Cause.UNSUPPORTED)

log = logging.getLogger(__name__)


class Message:
    """A job's text, masked and taken apart once for all engines."""

    def __init__(self, job: Job) -> None:
        self.masked = masking.mask_request(job.request)
        self.lines = layout.lines(self.masked)


class Supervisor:
    def __init__(
        self, engine: Engine, options: Options, ledger: Ledger, notify: Callable[[Note], None]
    ) -> None:
        self.engine = engine
        self._name = engine.name
        self._deadline = options.deadline or engine.deadline
        self._slots = asyncio.Semaphore(options.concurrency or engine.concurrency)
        self._waiting = 0
        self._notify = notify
        self._health = Health(self._tell)
        self._latency = LATENCY.labels(engine.name)
        limit = DEFAULT_CHARACTERS if options.budget is None and engine.paid else options.budget
        self._budget = Budget(engine.name, limit, ledger) if isinstance(limit, int) else None

    async def answer(
        self, job: Job, message: Message, patient: bool, trial: bool = False
    ) -> Answer:
        """Never raises. A `trial` goes through even while the engine rests."""
        self._waiting += 1
        try:
            if self._waiting > MAX_WAITING:
                raise Fault(Cause.BUSY)
            return Answer(self._name, await self._attempt(job, message, patient, trial))
        except Fault as fault:
            failure = fault
        except Exception as error:
            # A reply of the wrong shape ends here. The error's text may quote it, so stays unsaid.
            log.debug("%s failed with %s", self._name, type(error).__name__)
            failure = Fault(Cause.MALFORMED)
        finally:
            self._waiting -= 1
        skipped = failure.cause is Cause.UNSUPPORTED
        if not skipped:
            ERRORS.labels(self._name, failure.cause).inc()
            if not trial:
                self._health.failed(failure)
        return Answer(self._name, failure=explain(failure.cause, self._name), skipped=skipped)

    def status(self, pair: Pair) -> Status:
        name, third_party, seconds = self._name, self.engine.third_party, self._health.seconds
        if not self.engine.supports(pair):
            return Status(name, third_party, "unsupported", explain(Cause.UNSUPPORTED, name))
        spent = Cause.BUDGET if self._budget and self._budget.is_spent else None
        if cause := self._health.resting or spent or self.engine.obstacle(pair):
            detail = explain(cause, name)
            if cause is Cause.PREPARING:
                return Status(name, third_party, "preparing", detail, seconds)
            return Status(name, third_party, "resting", detail, seconds)
        return Status(name, third_party, "ready", None, seconds)

    async def close(self) -> None:
        if self._budget:
            await self._budget.close()

    async def _attempt(
        self, job: Job, message: Message, patient: bool, trial: bool
    ) -> tuple[str, ...]:
        engine, pair = self.engine, job.request.pair
        if not message.lines.pieces:
            return (job.request.text,)
        asked = time.monotonic()
        await engine.prepare(pair, patient)
        if not engine.supports(pair):
            raise Fault(Cause.UNSUPPORTED)
        started = time.monotonic()
        parts = layout.fitted(message.lines, pair, engine.fits, by_sentence=engine.by_sentence)
        sent: list[float] = []
        try:
            async with asyncio.timeout(self._deadline - (0 if patient else started - asked)):
                results = await self._translate(parts.pieces, job, trial, sent)
        except TimeoutError:
            # An engine that was left little of its time by the queue is not to blame.
            queued = not sent or sent[-1] - started > self._deadline / 2
            raise Fault(Cause.BUSY if queued else Cause.SLOW) from None
        seconds = time.monotonic() - started
        self._health.succeeded(seconds)
        self._latency.observe(seconds)
        # The nth hypothesis of a message is made of each piece's nth, or else its last.
        texts = (
            message.masked.restore(parts.join([r[min(n, len(r) - 1)] for r in results]))
            for n in range(max(map(len, results)))
        )
        return tuple(dict.fromkeys(texts))

    async def _translate(
        self, pieces: Sequence[str], job: Job, trial: bool, sent: list[float]
    ) -> list[Hypotheses]:
        first, *more = _batches(pieces, self.engine)
        if not more:
            return await self._call(first, job, trial, sent)
        calls = [asyncio.create_task(self._call(b, job, trial, sent)) for b in (first, *more)]
        try:
            return [result for results in await asyncio.gather(*calls) for result in results]
        finally:
            for call in calls:
                call.cancel()

    async def _call(
        self, texts: Sequence[str], job: Job, trial: bool, sent: list[float]
    ) -> list[Hypotheses]:
        characters = max(sum(map(len, texts)), self.engine.least_charge)
        self._refuse_if_resting(trial)
        async with self._slots:
            self._refuse_if_resting(trial)  # a rest may have begun during the wait
            if self._budget:
                await self._budget.spend(characters)
            sent.append(time.monotonic())
            try:
                results = await self.engine.translate(texts, job)
            except Fault as fault:
                if self._budget and fault.cause in _UNBILLED:
                    self._budget.refund(characters)
                raise
        return [_usable(result, text) for result, text in zip(results, texts, strict=True)]

    def _tell(self, cause: Cause) -> None:
        # On its own turn of the loop, so that no fault of the listener's can cost an answer.
        asyncio.get_running_loop().call_soon(self._notify, explain(cause, self._name))

    def _refuse_if_resting(self, trial: bool) -> None:
        if not trial and (cause := self._health.resting):
            raise Fault(cause)


def _batches(pieces: Sequence[str], engine: Engine) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for piece in pieces:
        if batch and (
            len(batch) == engine.max_texts or size + engine.size(piece) > engine.max_size
        ):
            yield batch
            batch, size = [], 0
        batch.append(piece)
        size += engine.size(piece)
    yield batch


def _usable(hypotheses: Hypotheses, source: str) -> Hypotheses:
    tidied = (masking.tidy(hypothesis, source) for hypothesis in hypotheses)
    # Encoding also raises on half a surrogate pair, which JSON allows and nothing else does.
    usable = [text for text in tidied if 0 < len(text.encode()) < 2_000 + 20 * len(source)]
    if not usable:
        raise Fault(Cause.MALFORMED)
    return usable
