"""Runs one engine within its deadline, its concurrency limit, its budget and its cooldowns."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

from prometheus_client import Counter, Histogram
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from bot.accounts.usage import Ledger
from bot.engines.answers import Answer, Job, Status
from bot.engines.base import Engine, Hypotheses
from bot.engines.budget import DEFAULT_CHARACTERS, Budget
from bot.engines.faults import Cause, Fault, explain
from bot.engines.health import Health
from bot.engines.masking import mask_request
from bot.engines.postprocessing import usable_hypotheses
from bot.engines.segments import in_batches, join_hypotheses, split_lines, split_to_fit
from bot.notes import Note
from bot.records import Pair, Request

T = TypeVar("T")

MAX_WAITING = 2_000  # messages for one engine; further ones are refused at once
SAMPLE_TEXT = "Good morning."
SAMPLE_PAIR = Pair("en", "de")
# Preparing for it makes an engine list its languages, and downloads no model.
PAIR_WITHOUT_MODEL = Pair("en", "und")

LATENCY = Histogram("starling_engine_seconds", "An engine's time to answer.", ["engine"])
ERRORS = Counter("starling_engine_errors", "Messages that an engine failed.", ["engine", "cause"])

# With these, the service has turned the request down, so it charges nothing.
_UNBILLED = (Cause.KEY, Cause.SETUP, Cause.QUOTA, Cause.RATE, Cause.UNAVAILABLE, Cause.UNSUPPORTED)

log = logging.getLogger(__name__)


class EngineLimits(BaseModel, frozen=True):
    """The settings that every engine takes. Each overrides the engine's own default."""

    concurrency: PositiveInt | None = None
    deadline: float | None = Field(None, gt=0, allow_inf_nan=False)
    budget: NonNegativeInt | Literal["unlimited"] | None = None


class MaskedLines:
    """A request's text, masked and split into lines once for all engines."""

    def __init__(self, request: Request) -> None:
        self.masked = mask_request(request)
        self.lines = split_lines(self.masked)


@dataclass(slots=True)
class _Attempt:
    """One engine's work on one job, which may take several calls."""

    job: Job
    message: MaskedLines
    wait_for_downloads: bool
    is_check: bool = False  # a check ignores cooldowns, and starts none
    last_call_at: float | None = None
    seconds: float = 0
    characters: int = 0  # sent, and not turned down


class Supervisor:
    """Wraps an engine, and turns whatever it does into an `Answer`."""

    def __init__(self, engine: Engine, ledger: Ledger, notify: Callable[[Note], None]) -> None:
        limits = engine.resources.settings.section(EngineLimits, engine.name)
        self.engine = engine
        self._name = engine.name
        self._deadline = limits.deadline or engine.deadline
        self._call_slots = asyncio.Semaphore(limits.concurrency or engine.concurrency)
        self._budget = _create_budget(engine, limits, ledger)
        self._ledger = ledger
        ledger.budgets[engine.name] = self._budget.limit if self._budget else None
        self._health = Health(self._alert_operator)
        self._notify = notify
        self._latency = LATENCY.labels(engine.name)
        self._waiting = 0

    async def answer(self, job: Job, message: MaskedLines, wait_for_downloads: bool) -> Answer:
        """Returns the engine's hypotheses, or why there are none. Never raises."""
        attempt = _Attempt(job, message, wait_for_downloads)
        return await self._answer(attempt, self._translate_message)

    async def answer_with(
        self, call: Callable[[], Awaitable[str]], job: Job, characters: int
    ) -> Answer:
        """Makes a call that is no translation, within the same limits. Never raises."""

        async def call_in_time(attempt: _Attempt) -> tuple[str]:
            started_at = time.monotonic()
            try:
                async with asyncio.timeout(self._deadline):
                    return (await self._call_within_limits(call, characters, attempt),)
            except TimeoutError:
                raise Fault(self._timeout_cause(attempt, started_at)) from None

        attempt = _Attempt(job, MaskedLines(job.request), wait_for_downloads=False)
        return await self._answer(attempt, call_in_time)

    async def check(self) -> Answer:
        """Translates a sample, even during a cooldown.

        If the operator has set languages, `status` then knows whether the engine has them.
        """
        if self.engine.resources.settings.languages:
            # If this failure matters, the sample meets it again and reports it.
            with suppress(Exception):
                await self.engine.prepare(PAIR_WITHOUT_MODEL, wait_for_downloads=True)
        answer = await self._answer(self._sample_attempt(), self._translate_message)
        if answer.cause is Cause.UNSUPPORTED:
            # The first attempt has made the engine find out which pairs it has.
            return await self._answer(self._sample_attempt(), self._translate_message)
        return answer

    async def warm_up(self, pair: Pair) -> None:
        """Downloads and loads the pair's model by translating a sample."""
        # Whatever goes wrong will go wrong again for the first message, which reports it.
        with suppress(Exception):
            await self.engine.prepare(pair, wait_for_downloads=True)
            if self.engine.supports(pair):
                await self.engine.translate([SAMPLE_TEXT], _sample_job(pair))

    def status(self, pair: Pair) -> Status:
        third_party = self.engine.third_party
        if not self.engine.supports(pair):
            reason = explain(Cause.UNSUPPORTED, self._name)
            return Status(self._name, third_party, reason, has_pair=False)
        cause = self._not_ready_cause(pair)
        detail = explain(cause, self._name) if cause else None
        return Status(self._name, third_party, detail, self._health.average_seconds)

    async def close(self) -> None:
        """Closes the engine, and gives back the characters that were reserved and never sent."""
        await self.engine.close()
        if self._budget:
            await self._budget.release_unused()

    def _not_ready_cause(self, pair: Pair) -> Cause | None:
        if cause := self._health.cooldown_cause:
            return cause
        if self._budget and self._budget.is_spent:
            return Cause.BUDGET
        return self.engine.missing_model_cause(pair)

    def _sample_attempt(self) -> _Attempt:
        """Prefers a pair that needs no download, and one from English, as the sample is."""
        pairs = self.engine.known_pairs() or [SAMPLE_PAIR]
        from_english = [pair for pair in pairs if pair.source == SAMPLE_PAIR.source]
        job = _sample_job(from_english[0] if from_english else pairs[0])
        return _Attempt(job, MaskedLines(job.request), wait_for_downloads=True, is_check=True)

    async def _answer(
        self, attempt: _Attempt, work: Callable[[_Attempt], Awaitable[tuple[str, ...]]]
    ) -> Answer:
        self._waiting += 1
        try:
            if self._waiting > MAX_WAITING:
                raise Fault(Cause.BUSY)
            texts = await work(attempt)
            return Answer(self._name, texts, seconds=attempt.seconds, characters=attempt.characters)
        except Fault as fault:
            return self._record_fault(fault, attempt)
        except Exception as error:
            # A response of the wrong shape ends here. The error's text may quote it.
            log.debug("%s failed with %s", self._name, type(error).__name__)
            return self._record_fault(Fault(Cause.MALFORMED), attempt)
        finally:
            self._waiting -= 1

    def _record_fault(self, fault: Fault, attempt: _Attempt) -> Answer:
        """Counts the fault against the engine, and returns the answer that explains it."""
        if fault.cause is not Cause.UNSUPPORTED:
            ERRORS.labels(self._name, fault.cause).inc()
            if not attempt.is_check:
                self._health.record_fault(fault)
        failure = explain(fault.cause, self._name)
        return Answer(self._name, failure=failure, cause=fault.cause, characters=attempt.characters)

    async def _translate_message(self, attempt: _Attempt) -> tuple[str, ...]:
        engine = self.engine
        request = attempt.job.request
        message = attempt.message
        if not message.lines.segments:
            return (request.text,)

        asked_at = time.monotonic()
        await engine.prepare(request.pair, attempt.wait_for_downloads)
        if not engine.supports(request.pair):
            raise Fault(Cause.UNSUPPORTED)
        prepared_at = time.monotonic()
        seconds_left = self._deadline
        if not attempt.wait_for_downloads:
            seconds_left -= prepared_at - asked_at

        text = split_to_fit(
            message.lines, request.pair, engine.fits, by_sentence=engine.by_sentence
        )
        try:
            async with asyncio.timeout(seconds_left):
                results = await self._translate_segments(text.segments, attempt)
        except TimeoutError:
            raise Fault(self._timeout_cause(attempt, prepared_at)) from None
        attempt.seconds = time.monotonic() - prepared_at
        self._health.record_success(attempt.seconds)
        self._latency.observe(attempt.seconds)
        return join_hypotheses(results, text, message.masked)

    def _timeout_cause(self, attempt: _Attempt, prepared_at: float) -> Cause:
        """Blames the engine only if the queue left it at least half of its time."""
        if attempt.last_call_at is None:
            return Cause.BUSY
        queued_seconds = attempt.last_call_at - prepared_at
        return Cause.BUSY if queued_seconds > self._deadline / 2 else Cause.SLOW

    async def _translate_segments(
        self, segments: Sequence[str], attempt: _Attempt
    ) -> list[Hypotheses]:
        """Sends the segments in as few concurrent calls as the engine's limits allow."""
        batches = list(in_batches(segments, self.engine))
        if len(batches) == 1:
            return await self._call_engine(batches[0], attempt)
        calls = [asyncio.create_task(self._call_engine(batch, attempt)) for batch in batches]
        try:
            results_by_call = await asyncio.gather(*calls)
        finally:
            for call in calls:
                call.cancel()
        return [result for results in results_by_call for result in results]

    async def _call_engine(self, segments: Sequence[str], attempt: _Attempt) -> list[Hypotheses]:
        call = partial(self.engine.translate, segments, attempt.job)
        results = await self._call_within_limits(call, sum(map(len, segments)), attempt)
        return [
            usable_hypotheses(hypotheses, segment)
            for hypotheses, segment in zip(results, segments, strict=True)
        ]

    async def _call_within_limits(
        self, call: Callable[[], Awaitable[T]], characters: int, attempt: _Attempt
    ) -> T:
        """Waits for a free slot, charges the budget and makes the call, unless in a cooldown."""
        characters = max(characters, self.engine.min_charge)
        self._refuse_during_cooldown(attempt)
        async with self._call_slots:
            self._refuse_during_cooldown(attempt)  # one may have begun during the wait
            if self._budget:
                await self._budget.spend(characters)
            attempt.last_call_at = time.monotonic()
            try:
                return await call()
            except Fault as fault:
                if fault.cause in _UNBILLED:
                    if self._budget:
                        self._budget.refund(characters)
                    characters = 0
                raise
            finally:
                attempt.characters += characters
                self._ledger.record(self._name, characters)

    def _refuse_during_cooldown(self, attempt: _Attempt) -> None:
        cause = self._health.cooldown_cause
        if cause and not attempt.is_check:
            raise Fault(cause)

    def _alert_operator(self, cause: Cause) -> None:
        # Called later by the event loop, so that an error in `notify` can't lose an answer.
        asyncio.get_running_loop().call_soon(self._notify, explain(cause, self._name))


def _create_budget(engine: Engine, limits: EngineLimits, ledger: Ledger) -> Budget | None:
    if isinstance(limits.budget, int):
        return Budget(engine.name, limits.budget, ledger)
    if limits.budget is None and engine.paid:
        return Budget(engine.name, DEFAULT_CHARACTERS, ledger)
    return None


def _sample_job(pair: Pair) -> Job:
    return Job(Request(SAMPLE_TEXT, pair), chat=0)
