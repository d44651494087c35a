"""Has engines translate a sample, and records their answers, time and cost."""

import asyncio
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

from bot.engines.answers import Answer, Job
from bot.engines.faults import Cause
from bot.engines.pool import Pool
from bot.notes import Note

# How long an engine that limits its rate is waited for, since its last translation.
MAX_RATE_LIMIT_SECONDS = 90
RETRY_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Trial:
    """One engine's answers, in the order of the sample."""

    engine: str
    answers: list[Answer] = field(default_factory=list)

    @property
    def translated(self) -> set[int]:
        """The positions in the sample of the phrases that the engine translated."""
        return {position for position, answer in enumerate(self.answers) if answer.texts}

    @property
    def failures(self) -> Counter[Note]:
        """How many phrases failed for each reason."""
        return Counter(answer.failure for answer in self.answers if answer.failure)

    @property
    def characters(self) -> int:
        """The characters that were sent to the engine."""
        return sum(answer.characters for answer in self.answers)

    @property
    def median_seconds(self) -> float | None:
        """The time for one phrase, or None if the engine translated none."""
        seconds = [answer.seconds for answer in self.answers if answer.texts]
        return statistics.median(seconds) if seconds else None


async def run(
    pool: Pool,
    engines: Sequence[str],
    jobs: Sequence[Job],
    progress: Callable[[float], None] | None,
) -> list[Trial]:
    """Sends each engine the jobs one at a time, as a user's messages would come."""
    trials = [Trial(engine) for engine in engines]
    remote = {status.engine for status in pool.status(jobs[0].request.pair) if status.third_party}
    # The other engines may share a processor, so they take turns to be timed fairly.
    own_machine = asyncio.Lock()

    async def run_one(trial: Trial) -> None:
        async with nullcontext() if trial.engine in remote else own_machine:
            give_up_at = time.monotonic() + MAX_RATE_LIMIT_SECONDS
            for job in jobs:
                answer = await _ask_until(pool, trial.engine, job, give_up_at)
                trial.answers.append(answer)
                if answer.texts:
                    give_up_at = time.monotonic() + MAX_RATE_LIMIT_SECONDS
                if progress:
                    done = sum(len(each.answers) for each in trials)
                    progress(done / (len(trials) * len(jobs)))

    await asyncio.gather(*map(run_one, trials))
    return trials


async def _ask_until(pool: Pool, engine: str, job: Job, give_up_at: float) -> Answer:
    """Asks again while the engine limits its rate. During its cooldown, nothing is sent."""
    while True:
        answer = await pool.ask(job, [engine], wait_for_downloads=True)[engine]
        if answer.cause is not Cause.RATE or time.monotonic() >= give_up_at:
            return answer
        await asyncio.sleep(RETRY_SECONDS)
