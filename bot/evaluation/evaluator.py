"""Runs an evaluation from its sample to its priors."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.engines.answers import Job
from bot.engines.pool import Pool
from bot.errors import StarlingError
from bot.evaluation import calibration, sampling, scoring, trials
from bot.evaluation.scoring import Comparison
from bot.evaluation.trials import Trial
from bot.exchange.context import ReadContext
from bot.exchange.importing import languages_in_name
from bot.ranking.priors import Priors
from bot.ranking.store import load_priors, save_priors
from bot.records import Chat, Pair, Phrase, Request
from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class Evaluation:
    """What running the engines on a sample showed."""

    pair: Pair
    sample: list[Phrase]
    trials: list[Trial]
    barred: list[str]  # the engines that the chat's preferences kept out
    comparison: Comparison | None  # None if no engine translated enough of the sample
    priors_before: Priors
    measured_priors: dict[str, float]

    @property
    def picks(self) -> int:
        """How many of the references are picks, which favour the engine that wrote them."""
        return sum(phrase.origin != "import" for phrase in self.sample)


class Evaluator:
    """Scores the engines on phrases whose translations the user trusts."""

    def __init__(self, database: Database, engines: Pool) -> None:
        self._database = database
        self._engines = engines

    async def evaluate(
        self,
        chat: Chat,
        path: Path | None,
        pair: Pair | None,
        size: int,
        progress: Callable[[float], None] | None = None,
    ) -> Evaluation:
        """Runs the chat's engines on a sample of the file or, without one, of the chat's corpus."""
        allowed = self._engines.allowed(chat.preferences)
        if not allowed:
            raise StarlingError("No engine is switched on for this chat.")
        if path:
            likely_languages = languages_in_name(path.name) or chat.preferences.languages
            context = ReadContext(pair, likely_languages=likely_languages)
            sample = await asyncio.to_thread(sampling.from_file, path, context, size)
        else:
            sample = await self._database.scan(sampling.from_corpus, chat, pair, size)
        pair = pair or sample[0].pair

        # The jobs have no examples and no glossary terms, which could give the references away.
        jobs = [Job(Request(phrase.source, pair), chat.id) for phrase in sample]
        finished = await trials.run(self._engines, allowed, jobs, progress)
        comparison = await asyncio.to_thread(_compare, finished, sample, pair)
        return Evaluation(
            pair,
            sample,
            finished,
            barred=[engine for engine in self._engines.names if engine not in allowed],
            comparison=comparison,
            priors_before=await self._database.read(load_priors, pair),
            measured_priors=calibration.priors_from(comparison) if comparison else {},
        )

    async def apply(self, evaluation: Evaluation) -> None:
        """Stores the measured priors, which then hold for the pair in every chat."""
        await self._database.write_durably(save_priors, evaluation.pair, evaluation.measured_priors)


def _compare(finished: Sequence[Trial], sample: Sequence[Phrase], pair: Pair) -> Comparison | None:
    """Scores the engines on the phrases that all of them translated, so that failing is no gain.

    An engine is left out if it would halve those phrases, or leave too few.
    """
    most_complete_first = sorted(finished, key=lambda trial: -len(trial.translated))
    shared = most_complete_first[0].translated
    needed = max(sampling.MIN_PHRASES, len(shared) / 2)
    compared = []
    for trial in most_complete_first:
        if len(shared & trial.translated) >= needed:
            shared &= trial.translated
            compared.append(trial)
    if not compared:
        return None
    positions = sorted(shared)
    translations = {
        trial.engine: [trial.answers[position].texts[0] for position in positions]
        for trial in compared
    }
    references = [sample[position].target for position in positions]
    return scoring.compare(translations, references, pair.target)
