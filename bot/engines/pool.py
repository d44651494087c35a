"""Asks several engines at once. Identical requests are sent once, and answers are cached."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bot.accounts.usage import Ledger
from bot.engines import registry
from bot.engines.answers import Answer, Job, Status
from bot.engines.base import Resources
from bot.engines.cache import AnswerCache, CacheKey, cache_key
from bot.engines.fetching import Fetcher
from bot.engines.hosted.llm import Llm
from bot.engines.http_client import HttpClient
from bot.engines.supervisor import MaskedLines, Supervisor
from bot.errors import StarlingError
from bot.models.progress import DownloadProgress
from bot.notes import Note
from bot.records import Pair, Preferences
from bot.settings import Settings


@dataclass(slots=True)
class _PendingAnswer:
    """An answer that an engine is working on, with a future for each caller that wants it."""

    chat: int  # the one that asked first
    futures: list[asyncio.Future[Answer]] = field(default_factory=list)
    may_be_cached: bool = True


class Pool:
    """All engines that are switched on. `open_pool` makes one."""

    def __init__(self, supervisors: Iterable[Supervisor], fetcher: Fetcher) -> None:
        self._supervisors = {supervisor.engine.name: supervisor for supervisor in supervisors}
        self.names = tuple(self._supervisors)
        self.language_models = {
            name: supervisor.engine
            for name, supervisor in self._supervisors.items()
            if isinstance(supervisor.engine, Llm)
        }
        self._fetcher = fetcher
        self._cache = AnswerCache()
        self._pending: dict[CacheKey, _PendingAnswer] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def ask(
        self, job: Job, names: Iterable[str], wait_for_downloads: bool = False
    ) -> dict[str, asyncio.Future[Answer]]:
        """Starts the named engines on the job, and returns a future answer for each.

        The futures never raise, and cancelling one affects no other caller. Without
        `wait_for_downloads`, an engine that lacks its model says so and goes on downloading it.
        """
        message = MaskedLines(job.request)
        return {name: self._ask_one(name, job, message, wait_for_downloads) for name in names}

    async def explain_differences(
        self, name: str, job: Job, translations: Sequence[str], language: str
    ) -> Answer:
        """Asks one of `language_models` how the job's translations differ. Nothing is cached."""
        model = self.language_models[name]
        characters = len(job.request.text) + sum(map(len, translations))
        call = partial(model.explain_differences, job.request, translations, language)
        return await self._supervisors[name].answer_with(call, job, characters)

    def allowed(self, preferences: Preferences) -> list[str]:
        """Returns the engines that a chat with these preferences may send its text to."""
        return [
            name
            for name, supervisor in self._supervisors.items()
            if name not in preferences.disabled
            and not (preferences.local_only and supervisor.engine.third_party)
        ]

    def status(self, pair: Pair) -> list[Status]:
        """Returns each engine's status for the pair, without asking any."""
        return [supervisor.status(pair) for supervisor in self._supervisors.values()]

    def forget(self, chat: int) -> None:
        """Deletes the chat's cached answers, and keeps its pending ones out of the cache."""
        self._cache.forget(chat)
        for pending in self._pending.values():
            if pending.chat == chat:
                pending.may_be_cached = False

    async def check(self) -> list[Answer]:
        """Has each engine translate a sample, ignoring the cache and any cooldown."""
        self._fetcher.forget_failures()
        checks = [supervisor.check() for supervisor in self._supervisors.values()]
        return await asyncio.gather(*checks)

    def warm_up(self, pair: Pair) -> None:
        """Starts downloading and loading the local models for the pair."""
        for supervisor in self._supervisors.values():
            if supervisor.engine.local:
                self._run_in_background(supervisor.warm_up(pair))

    async def close(self) -> None:
        """Cancels the pending answers, and releases the unused part of each budget."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for pending in self._pending.values():
            for future in pending.futures:
                future.cancel()
        for supervisor in self._supervisors.values():
            # Characters that can't be given back just stay counted.
            with suppress(StarlingError):
                await supervisor.close()

    def _ask_one(
        self, name: str, job: Job, message: MaskedLines, wait_for_downloads: bool
    ) -> asyncio.Future[Answer]:
        if job.examples and not self._supervisors[name].engine.takes_examples(job):
            job = Job(job.request, job.chat)
        key = cache_key(name, job)
        future = asyncio.get_running_loop().create_future()
        if answer := self._cache.get(key):
            future.set_result(answer)
        elif pending := self._pending.get(key):
            pending.futures.append(future)
        else:
            self._pending[key] = _PendingAnswer(job.chat, [future])
            self._run_in_background(self._answer_and_cache(key, job, message, wait_for_downloads))
        return future

    async def _answer_and_cache(
        self, key: CacheKey, job: Job, message: MaskedLines, wait_for_downloads: bool
    ) -> None:
        answer = await self._supervisors[key.engine].answer(job, message, wait_for_downloads)
        pending = self._pending.pop(key)
        for future in pending.futures:
            if not future.done():
                future.set_result(answer)
        if answer.texts and pending.may_be_cached:
            self._cache.add(key, answer, job.chat)

    def _run_in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


@asynccontextmanager
async def open_pool(
    settings: Settings, ledger: Ledger, notify: Callable[[Note], None], progress: DownloadProgress
) -> AsyncIterator[Pool]:
    """Opens the engines that the settings switch on.

    `notify` tells the operator when one fails.
    """
    resources = Resources(settings, HttpClient(), Fetcher(), progress)
    supervisors = [Supervisor(engine, ledger, notify) for engine in registry.create(resources)]
    pool = Pool(supervisors, resources.fetcher)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(resources.http.close)
        stack.push_async_callback(resources.fetcher.close)
        stack.push_async_callback(pool.close)
        yield pool
