"""The steps from a text to ranked rows, which every front end goes through.

1. Read what the chat knows about the text.
2. Ask the engines.
3. Add Starling's own candidates, from memory and rules.
4. Check each row.
5. Score the rows.
6. Put them in order.

Steps 3 to 6 run again when a late engine answers.
"""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from bot.checks.checker import Checker
from bot.checks.meaning.model import MeaningModel, MessageEmbeddings
from bot.engines.answers import Answer, Job
from bot.engines.pool import Pool
from bot.ranking import doubt, drafts, order, score, variants
from bot.ranking.drafts import LearnedRow
from bot.ranking.features import Features
from bot.records import Candidate, Chat, Kind, Request, Row
from bot.reuse.own_rows import OwnRows
from bot.reuse.stored_sentences import MAX_CACHED_PHRASES, Alignments
from bot.storage.database import Database
from bot.translation import knowledge, waiting
from bot.translation.knowledge import Knowledge

# A longer text is looked up on a connection of its own, so that no other chat waits for it.
LONG_TEXT_CHARACTERS = 2_000


class Pipeline:
    """Starts translations. If `wait_for_downloads`, an engine first fetches a missing model."""

    def __init__(
        self,
        database: Database,
        engines: Pool,
        meaning_model: MeaningModel,
        wait_for_downloads: bool,
    ) -> None:
        self._database = database
        self._engines = engines
        self._meaning_model = meaning_model
        self._wait_for_downloads = wait_for_downloads
        self._ranking_lock = asyncio.Lock()
        self._alignments = Alignments(MAX_CACHED_PHRASES)

    async def start(
        self, chat: Chat, user: int, request: Request, own_rows: Collection[str]
    ) -> "Translation":
        """Reads the chat's knowledge and asks its engines, without waiting for their answers."""
        ranker = await self.ranker(chat, user, request, own_rows)
        examples = tuple(match.phrase for match in ranker.known.profile.near_matches)
        job = Job(ranker.known.request, chat.id, examples, chat.preferences.share_phrases)
        engines = self._engines.allowed(chat.preferences)
        answers = self._engines.ask(job, engines, self._wait_for_downloads)
        return Translation(ranker, answers, self._ranking_lock)

    async def ranker(
        self, chat: Chat, user: int, request: Request, own_rows: Collection[str]
    ) -> "Ranker":
        """Reads the chat's knowledge, and returns what ranks the text's candidates with it."""
        self._meaning_model.start_loading()
        is_long = len(request.text) > LONG_TEXT_CHARACTERS
        read = self._database.scan if is_long else self._database.read
        known = await read(knowledge.read, chat, user, request, own_rows)
        return Ranker(known, self._meaning_model, self._alignments)


class Ranker:
    """Turns the engines' candidates for one text into ranked rows."""

    def __init__(
        self, known: Knowledge, meaning_model: MeaningModel, alignments: Alignments
    ) -> None:
        self.known = known
        self._checker = Checker(known.request)
        self._embeddings = MessageEmbeddings(meaning_model, known.request)
        self._own_rows = OwnRows(
            known.request, known.profile.user, known.wording, self._embeddings, alignments
        )

    async def rank(self, candidates: Sequence[Candidate]) -> list[Row]:
        """Returns a row for each wording, best first, with Starling's own among them."""
        candidates = variants.unify(self.known.request, candidates)
        recalled = await self._own_rows.recalled(candidates)
        rows = await self._check_score_and_order(recalled, candidates)
        # Composed rows build on the best engine's, so that must be known first.
        engine_texts = [row.text for row in rows if row.kinds != {Kind.MEMORY}]
        if composed := await self._own_rows.composed(recalled, engine_texts):
            return await self._check_score_and_order([*recalled, *composed], candidates)
        return rows

    async def _check_score_and_order(
        self, learned: Sequence[LearnedRow], candidates: Sequence[Candidate]
    ) -> list[Row]:
        known = self.known
        rows = drafts.merge(learned, candidates)
        if not rows:
            return []
        texts = [row.text for row in rows]
        meanings = await self._embeddings.compare(texts)
        own = [row.text for row in rows if row.priority.is_own_pick]
        problems = self._checker.check(texts, meanings, own)
        features = Features(rows, problems, meanings, known.request.pair.target, known.profile)
        first, *others = order.arrange(rows, problems, score.score_rows(features), known.pinned)
        return [replace(first, doubt=doubt.about(texts.index(first.text), features)), *others]


class Translation:
    """One text on its way through the engines. `rows` ranks the answers that have been awaited."""

    def __init__(
        self,
        ranker: Ranker,
        answers: Mapping[str, asyncio.Future[Answer]],
        ranking_lock: asyncio.Lock,
    ) -> None:
        self.request = ranker.known.request
        self.rows: list[Row] = []
        self.waiting = list(answers)  # the engines whose answer is not among `rows` yet
        self._ranker = ranker
        self._answers = answers
        self._ranking_lock = ranking_lock
        self._started = asyncio.get_running_loop().time()
        self._ranked_candidates: list[Candidate] | None = None

    @property
    def shortlist(self) -> list[Row]:
        """The few rows that a reply shows."""
        return order.shortlist(self.rows)

    @property
    def failures(self) -> list[Answer]:
        """The answers of the engines that gave no translation."""
        return [answer for answer in waiting.answered(self._answers) if not answer.texts]

    async def wait_for_first_answer(self) -> None:
        """Returns once some engine has translated the text, or all have failed."""
        for answer in asyncio.as_completed(self._answers.values()):
            if (await answer).texts:
                return

    async def rank_early(self) -> None:
        """Ranks as soon as enough engines have answered and some row passes the checks."""
        known = self._ranker.known
        await waiting.for_enough_answers(
            self._answers, self._started, known.pinned, known.profile.priors
        )
        # One ranking at each turn of the event loop, so that its reply is on its way before the
        # next begins. Otherwise messages that came together would all be answered with the last.
        async with self._ranking_lock:
            await asyncio.sleep(0)
        await self._rank()
        while self.waiting and all(row.problems for row in self.rows):
            awaited = [self._answers[engine] for engine in self.waiting]
            await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
            await self._rank()

    async def rank_all(self, timeout: float | None = None) -> None:
        """Ranks once every engine has answered or failed, or after `timeout` seconds."""
        if pending := waiting.pending(self._answers):
            await asyncio.wait(pending, timeout=timeout)
        await self._rank()

    async def _rank(self) -> None:
        still_waiting = [engine for engine, answer in self._answers.items() if not answer.done()]
        candidates = [
            Candidate(text, answer.engine, rank)
            for answer in waiting.answered(self._answers)
            for rank, text in enumerate(answer.texts, 1)
        ]
        if candidates != self._ranked_candidates:
            self.rows = await self._ranker.rank(candidates)
            self._ranked_candidates = candidates
        self.waiting = still_waiting
