"""All engines at once, with a cache, and one request for identical questions."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cachetools import TTLCache

from bot.engines import registry
from bot.engines.answers import Answer, Job, Status
from bot.engines.base import Context, Engine, Options
from bot.engines.budget import Ledger
from bot.engines.fetching import Fetcher
from bot.engines.supervisor import Message, Supervisor
from bot.engines.web import Web
from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Pair, Preferences, Request
from bot.settings import Settings

CACHE_BYTES = 16_000_000
CACHE_SECONDS = 86_400
SAMPLE = "Good morning."


class _Cached(NamedTuple):
    answer: Answer
    chat: int  # the one that asked first
    size: int


@dataclass(slots=True)
class _Flight:
    chat: int
    waiters: list[asyncio.Future[Answer]] = field(default_factory=list)
    keep: bool = True


class Pool:
    def __init__(self, supervisors: Iterable[Supervisor], fetcher: Fetcher) -> None:
        self._supervisors = {supervisor.engine.name: supervisor for supervisor in supervisors}
        self.names = tuple(self._supervisors)
        self._fetcher = fetcher
        self._cache: TTLCache[Hashable, _Cached] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda cached: cached.size
        )
        self._flights: dict[Hashable, _Flight] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def ask(
        self, job: Job, names: Iterable[str], patient: bool = False
    ) -> dict[str, asyncio.Future[Answer]]:
        """Starts these engines. The futures never raise, and each is the caller's own to cancel.

        A `patient` caller waits for models to download; for others the download goes on behind.
        """
        message = Message(job)
        return {name: self._ask(self._supervisors[name], job, message, patient) for name in names}

    def allowed(self, preferences: Preferences) -> list[str]:
        """Returns the engines that a chat with these preferences may send its text to."""
        return [
            name
            for name, supervisor in self._supervisors.items()
            if name not in preferences.disabled
            and not (preferences.local_only and supervisor.engine.third_party)
        ]

    def status(self, pair: Pair) -> list[Status]:
        return [supervisor.status(pair) for supervisor in self._supervisors.values()]

    def forget(self, chat: int) -> None:
        for key in [key for key, cached in self._cache.items() if cached.chat == chat]:
            self._cache.pop(key, None)
        self._cache.expire()
        for flight in self._flights.values():
            flight.keep &= flight.chat != chat

    async def check(self) -> list[Answer]:
        """Really tries each engine, past the cache and any rest."""
        self._fetcher.forget_failures()
        return await asyncio.gather(*map(_try, self._supervisors.values()))

    def warm(self, pair: Pair) -> None:
        """Starts fetching and loading the local models for the pair."""
        for supervisor in self._supervisors.values():
            if supervisor.engine.local:
                self._start(_warm(supervisor.engine, pair))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for flight in self._flights.values():
            for waiter in flight.waiters:
                waiter.cancel()
        for supervisor in self._supervisors.values():
            # Characters that can't be given back just stay counted.
            with suppress(StarlingError):
                await supervisor.close()

    def _ask(
        self, supervisor: Supervisor, job: Job, message: Message, patient: bool
    ) -> asyncio.Future[Answer]:
        if job.examples and not supervisor.engine.takes_examples(job):
            job = Job(job.request, job.chat)
        examples = tuple((phrase.source, phrase.target) for phrase in job.examples)
        personal = (job.chat, examples) if examples or job.request.terms else None
        key = (supervisor.engine.name, job.request, personal)
        future = asyncio.get_running_loop().create_future()
        if cached := self._cache.get(key):
            future.set_result(cached.answer)
            return future
        if not (flight := self._flights.get(key)):
            flight = self._flights[key] = _Flight(job.chat)
            self._start(self._fly(key, supervisor, job, message, patient))
        flight.waiters.append(future)
        return future

    async def _fly(
        self, key: Hashable, supervisor: Supervisor, job: Job, message: Message, patient: bool
    ) -> None:
        answer = await supervisor.answer(job, message, patient)
        flight = self._flights.pop(key)
        for waiter in flight.waiters:
            if not waiter.done():
                waiter.set_result(answer)
        if answer.texts and flight.keep:
            held = [job.request.text, *answer.texts, *(p.source + p.target for p in job.examples)]
            size = 1_000 + 2 * sum(map(len, held))  # roughly, with the objects around the texts
            if size < CACHE_BYTES:
                self._cache[key] = _Cached(answer, job.chat, size)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


@asynccontextmanager
async def open_pool(
    settings: Settings, ledger: Ledger, notify: Callable[[Note], None], progress: bool = False
) -> AsyncIterator[Pool]:
    """`notify` tells the operator of an incident; `progress` shows downloads on standard error."""
    context = Context(settings, Web(), Fetcher(progress))
    supervisors = [
        Supervisor(engine, settings.section(Options, engine.name), ledger, notify)
        for engine in registry.create(context)
    ]
    pool = Pool(supervisors, context.fetcher)
    async with AsyncExitStack() as stack:
        for part in (context.web, context.fetcher, pool):
            stack.push_async_callback(part.close)
        yield pool


async def _try(supervisor: Supervisor) -> Answer:
    engine = supervisor.engine

    async def attempt(pair: Pair) -> Answer:
        job = Job(Request(SAMPLE, pair), chat=0)
        return await supervisor.answer(job, Message(job), patient=True, trial=True)

    def at_hand() -> Pair:
        pairs = engine.known_pairs() or [Pair("en", "de")]
        # The sample is English, and nothing should be downloaded just to be tried.
        return min(pairs, key=lambda pair: pair.source != "en")

    answer = await attempt(at_hand())
    # By now it has learned which pairs it has.
    return await attempt(at_hand()) if answer.skipped else answer


async def _warm(engine: Engine, pair: Pair) -> None:
    # Whatever goes wrong will go wrong again for the first message, which reports it.
    with suppress(Exception):
        await engine.prepare(pair, patient=True)
        if engine.supports(pair):
            await engine.translate([SAMPLE], Job(Request(SAMPLE, pair), chat=0))
