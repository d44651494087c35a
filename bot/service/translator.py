"""Asks the engines, and decides when their answers are worth showing."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.corpus import offers
from bot.corpus.database import Database
from bot.engines.answers import Answer, Job
from bot.engines.pool import Pool, open_pool
from bot.notes import Note, StarlingError
from bot.records import MEMORY, RULES, Chat, Offer, Pair, Request, Row
from bot.service import candidates
from bot.service.usage import Ledger
from bot.settings import Settings
from bot.text import detection
from bot.text.languages import variety

# Once half the engines have answered, the others get half as long again, but at least this:
# a list that changes under the user's finger is worse than one that comes a moment later.
GRACE_SECONDS = 0.12
# After this, any sound row is better than more waiting.
PATIENCE_SECONDS = 1.5


class Translation:
    """One text on its way through the engines."""

    def __init__(
        self,
        knowledge: candidates.Knowledge,
        answers: Mapping[str, asyncio.Future[Answer]],
        turn: asyncio.Lock,
    ) -> None:
        self.request = knowledge.request
        self.rows: list[Row] = []
        self.waiting = list(answers)  # engines whose answer is not among `rows` yet
        self._knowledge = knowledge
        self._answers = answers
        self._turn = turn
        self._started = asyncio.get_running_loop().time()
        self._ranked: dict[str, str] | None = None

    @property
    def failures(self) -> list[Answer]:
        return [answer for answer in self._answered() if not answer.texts]

    async def early(self) -> None:
        """Ranks as soon as waiting longer isn't worth it."""
        while (pending := self._pending()) and not self._quorum():
            if not (left := PATIENCE_SECONDS - self._elapsed()) > 0:
                break
            await asyncio.wait(pending, timeout=left, return_when=asyncio.FIRST_COMPLETED)
        if pending and (elapsed := self._elapsed()) < PATIENCE_SECONDS:
            await asyncio.wait(pending, timeout=max(GRACE_SECONDS, elapsed / 2))
        # One ranking at each turn of the loop, so that its reply is on its way before the next
        # begins. Otherwise messages that came together would all be answered with the last.
        async with self._turn:
            await asyncio.sleep(0)
            self._rank()
        while self.waiting and all(row.problems for row in self.rows):
            await asyncio.wait(self._pending(), return_when=asyncio.FIRST_COMPLETED)
            self._rank()

    async def complete(self, timeout: float | None = None) -> None:
        """Ranks once every engine has answered or failed."""
        if pending := self._pending():
            await asyncio.wait(pending, timeout=timeout)
        self._rank()

    def _elapsed(self) -> float:
        return asyncio.get_running_loop().time() - self._started

    def _pending(self) -> list[asyncio.Future[Answer]]:
        return [future for future in self._answers.values() if not future.done()]

    def _answered(self) -> list[Answer]:
        return [future.result() for future in self._answers.values() if future.done()]

    def _quorum(self) -> bool:
        pinned = self._answers.get(self._knowledge.pinned or "")
        good = sum(bool(answer.texts) for answer in self._answered())
        return good >= len(self._pending()) and (pinned is None or pinned.done())

    def _rank(self) -> None:
        self.waiting = [name for name, future in self._answers.items() if not future.done()]
        texts = {
            f"{answer.engine}#{place}" if place > 1 else answer.engine: text
            for answer in self._answered()
            for place, text in enumerate(answer.texts, 1)
        }
        if texts != self._ranked:
            self._ranked = texts
            self.rows = self._knowledge.rank(texts)


class Translator:
    def __init__(self, database: Database, pool: Pool, patient: bool) -> None:
        self.pool = pool
        self._database = database
        self._patient = patient
        self._turn = asyncio.Lock()

    def engines(self, chat: Chat, pair: Pair) -> list[str]:
        """The engines that this chat's text may go to."""
        barred = set(chat.preferences.disabled)
        if chat.preferences.local_only:
            barred.update(status.engine for status in self.pool.status(pair) if status.third_party)
        return [name for name in self.pool.names if name not in barred]

    async def start(
        self, chat: Chat, user: int, request: Request, own: Collection[str] = (MEMORY, RULES)
    ) -> Translation:
        """`own` says whether the chat's memory and rules offer rows."""
        request = replace(request, text=candidates.checked(request.text))
        knowledge = await self._database.read(candidates.gather, chat, user, request, own)
        examples = tuple(knowledge.evidence.nearest)
        job = Job(knowledge.request, chat.id, examples, chat.preferences.share_phrases)
        answers = self.pool.ask(job, self.engines(chat, request.pair), self._patient)
        return Translation(knowledge, answers, self._turn)

    async def offer(
        self, chat: Chat, user: int, translation: Translation, message: int | None = None
    ) -> Offer:
        """Stores the rows that are about to be shown, so that they can be picked."""
        rows = candidates.shortlist(translation.rows)
        return await self._database.write(
            offers.add, chat.id, user, message, translation.request, rows
        )

    async def back_translate(self, chat: Chat, offer: Offer) -> list[str | None]:
        """Each row in the source language, by the engines alone: memory would only agree."""
        pair = offer.request.pair.flipped
        names = self.engines(chat, pair)

        async def back(row: Row) -> str | None:
            # One engine is enough, and those that didn't write the row are the fairer judges.
            for name in sorted(names, key=lambda name: name in row.engines):
                job = Job(Request(row.text, pair, verbatim=offer.request.verbatim), chat.id)
                answer = await self.pool.ask(job, [name], self._patient)[name]
                if answer.texts:
                    return answer.texts[0]
            return None

        return await asyncio.gather(*map(back, offer.rows))


@asynccontextmanager
async def open_translator(
    settings: Settings, database: Database, notify: Callable[[Note], None], *, terminal: bool
) -> AsyncIterator[Translator]:
    """A terminal shows downloads and waits for them; the bot answers with what it has."""
    async with open_pool(settings, Ledger(database), notify, progress=terminal) as pool:
        yield Translator(database, pool, patient=terminal)


def directions(
    text: str, languages: Sequence[str], source: str | None = None, target: str | None = None
) -> list[Pair]:
    """Each of a chat's languages goes to its others. A third goes to the first of a pair."""
    source = source or detection.direction(
        text, [language for language in languages if language != target] or ["en"]
    )
    if source == target:
        raise StarlingError("That text is in the target language already.")
    if target:
        return [Pair(source, target)]
    source = next((tag for tag in languages if variety(tag) == variety(source)), source)
    if source not in languages and len(languages) == 2:
        return [Pair(source, languages[0])]
    return [Pair(source, language) for language in languages if language != source]


def second_guess(pair: Pair, languages: Sequence[str]) -> Pair:
    """The text was in the language that it was translated to."""
    others = [language for language in languages if language != pair.target]
    return pair.flipped if pair.source in others or not others else Pair(pair.target, others[0])
