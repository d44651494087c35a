"""The one object through which Telegram and the command line reach Starling's features."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import aclosing, asynccontextmanager

from bot import diagnosis
from bot.accounts.access import Access, Permission
from bot.accounts.chats import Chats
from bot.accounts.fair_use import FairUse
from bot.accounts.usage import Ledger
from bot.accounts.usage_reporting import export_metrics, open_ledger
from bot.checks.meaning.model import MeaningModel
from bot.engines.answers import Status
from bot.engines.pool import Pool, open_pool
from bot.evaluation.evaluator import Evaluation, Evaluator
from bot.evaluation.scoring import Comparison
from bot.evaluation.trials import Trial
from bot.exchange.exporting import Exporter
from bot.exchange.formats.registry import EXPORT_FORMATS
from bot.exchange.importing import Importer
from bot.exchange.selection import Selection
from bot.glossary.editing import Glossary
from bot.glossary.store import Entry
from bot.lexicon import learner as lexicon_learner
from bot.lexicon.lookup import Lexicon, WordTranslation
from bot.memory import bulk_changes
from bot.memory.corpora import Corpora
from bot.memory.erasure import Eraser
from bot.memory.learners import Learner, Learners
from bot.memory.picks import Picks
from bot.memory.sentences import learner as sentence_learner
from bot.models.progress import DownloadProgress
from bot.notes import Note
from bot.ranking.taste import learner as taste_learner
from bot.records import MEMORY, OWNER, RULES, Candidate, Chat, Offer, Request
from bot.rules import learner as rules_learner
from bot.rules.rulebook import ListedRule, Rulebook
from bot.settings import Settings
from bot.speech import Transcriber
from bot.storage.database import Database, open_database, require_database
from bot.translation.explanations import Explanations
from bot.translation.offers import Offers
from bot.translation.pipeline import Pipeline, Translation

# Besides the service, the values that its features take and return.
__all__ = [
    "EXPORT_FORMATS",
    "Comparison",
    "Entry",
    "Evaluation",
    "Exporter",
    "ListedRule",
    "Permission",
    "Selection",
    "Service",
    "Status",
    "Translation",
    "Trial",
    "WordTranslation",
    "open_service",
    "require_database",
]

# Everything that learns from a chat's phrases.
LEARNERS: tuple[Learner, ...] = (taste_learner, sentence_learner, rules_learner, lexicon_learner)

# The rest of a backlog waits before it asks the engines, whose deadlines it would otherwise miss.
MAX_UNANSWERED_MESSAGES = 128


class Service:
    """Starling without a front end. It has an attribute for each feature.

    Its own methods are those that span several features, or that count against a quota.
    """

    def __init__(
        self,
        settings: Settings,
        database: Database,
        engines: Pool,
        ledger: Ledger,
        meaning_model: MeaningModel,
        access: Access,
        terminal: bool,
    ) -> None:
        learners = Learners(database, LEARNERS)
        self.settings = settings
        self.database = database
        self.engines = engines
        self.ledger = ledger
        self.meaning_model = meaning_model
        self.access = access
        self.chats = Chats(database, engines.names)
        self.offers = Offers(database)
        self.picks = Picks(database, learners)
        self.corpora = Corpora(database)
        self.glossary = Glossary(database)
        self.rules = Rulebook(database)
        self.lexicon = Lexicon(database)
        self.importer = Importer(database, learners)
        self.exporter = Exporter(database)
        self.evaluator = Evaluator(database, engines)
        self.explanations = Explanations(engines, self._charge, wait_for_downloads=terminal)
        self.transcriber = Transcriber(settings)
        self._terminal = terminal
        self._learners = learners
        self._pipeline = Pipeline(database, engines, meaning_model, wait_for_downloads=terminal)
        self._eraser = Eraser(database, learners)
        self._fair_use = FairUse(settings.fair_use)
        self._unanswered_slots = asyncio.Semaphore(MAX_UNANSWERED_MESSAGES)

    async def translate(
        self,
        chat: Chat,
        requests: Sequence[Request],
        *,
        user: int = OWNER,
        sender: int | None = None,
        own_rows: Collection[str] = (MEMORY, RULES),
    ) -> list[Translation]:
        """Translates one text into the language of each request, and ranks the results.

        In the terminal it waits for every engine. Otherwise it returns as soon as a reply is
        worth sending, and `Translation.rank_all` adds the late answers. The text counts against
        the fair use of `sender`, a Telegram id.
        """
        self._charge(sender, max(len(request.text) for request in requests))
        async with self._unanswered_slots:
            translations = [
                await self._pipeline.start(chat, user, request, own_rows) for request in requests
            ]
            await translations[0].wait_for_first_answer()
        rank = Translation.rank_all if self._terminal else Translation.rank_early
        await asyncio.gather(*map(rank, translations))
        return translations

    async def rank(
        self,
        chat: Chat,
        request: Request,
        candidates: Sequence[Candidate],
        *,
        user: int = OWNER,
        own_rows: Collection[str] = (MEMORY, RULES),
    ) -> Offer:
        """Ranks the given candidates without asking any engine, and stores all rows as an offer."""
        ranker = await self._pipeline.ranker(chat, user, request, own_rows)
        disabled = chat.preferences.disabled
        rows = await ranker.rank([each for each in candidates if each.engine not in disabled])
        return await self.offers.add(chat, user, ranker.known.request, rows)

    async def erase(self, chat: Chat, user: int | None = None) -> None:
        """Erases one user's data in the chat or, without a user, all but the chat's preferences."""
        self.engines.forget(chat.id)
        await self._eraser.erase(chat.id, user)

    async def clean_up(self) -> None:
        """Deletes expired offers and the remains of crashed imports, and completes an upgrade."""
        await self.offers.delete_expired()
        await bulk_changes.roll_back_crashed_imports(self.database)
        await self.complete_upgrade()

    async def complete_upgrade(self) -> None:
        """Learns anew from the stored phrases, if the database's format has just changed."""
        await self._learners.catch_up()

    def _charge(self, sender: int | None, characters: int) -> None:
        if sender is not None and sender not in self.access.operators:
            self._fair_use.charge(sender, characters)


@asynccontextmanager
async def open_service(
    settings: Settings, notify: Callable[[Note], None], *, terminal: bool
) -> AsyncIterator[Service]:
    """Opens the database, engines and models. `notify` tells the operator when one fails.

    In the `terminal`, downloads show their progress and a translation waits for them.
    """
    progress = DownloadProgress(show_bars=terminal)
    async with (
        open_database(settings.data_dir) as database,
        # The warning is given only once, so a command must leave it for the bot to send.
        open_ledger(database, warn=None if terminal else notify) as ledger,
        open_pool(settings, ledger, notify, progress) as engines,
        aclosing(MeaningModel(settings, progress, notify, wait_for_downloads=terminal)) as meaning,
    ):
        for engine in engines.names:
            export_metrics(ledger, engine)
        if not terminal:
            diagnosis.log_problems(settings, engines)
        access = await Access.load(settings, database)
        service = Service(settings, database, engines, ledger, meaning, access, terminal)
        if terminal:  # the bot does it in the background
            await service.complete_upgrade()
        yield service
