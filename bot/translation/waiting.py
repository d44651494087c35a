"""Decides how long a reply waits for slow engines."""

import asyncio
from collections.abc import Mapping

from bot.engines.answers import Answer
from bot.ranking.priors import MUCH_STRONGER, Priors

Answers = Mapping[str, asyncio.Future[Answer]]  # by engine

# Once half the engines have answered, the others get half as long again, but at least this:
# a list that changes under the user's finger is worse than one that comes a moment later.
MIN_GRACE_SECONDS = 0.12
# After this, any row that passes the checks is better than more waiting.
MAX_WAIT_SECONDS = 1.5


async def for_enough_answers(
    answers: Answers, started: float, pinned: str | None, priors: Priors
) -> None:
    """Returns once a reply is worth sending. `started` is the event loop's time at the request."""
    loop = asyncio.get_running_loop()
    deadline = started + MAX_WAIT_SECONDS
    while pending(answers) and loop.time() < deadline:
        if _has_quorum(answers, pinned, priors):
            grace = max(MIN_GRACE_SECONDS, (loop.time() - started) / 2)
            await asyncio.wait(pending(answers), timeout=grace)
            return
        await asyncio.wait(
            pending(answers), timeout=deadline - loop.time(), return_when=asyncio.FIRST_COMPLETED
        )


def pending(answers: Answers) -> list[asyncio.Future[Answer]]:
    return [answer for answer in answers.values() if not answer.done()]


def answered(answers: Answers) -> list[Answer]:
    return [answer.result() for answer in answers.values() if answer.done()]


def _has_quorum(answers: Answers, pinned: str | None, priors: Priors) -> bool:
    """Whether half of the engines that have not failed have answered, and none that matters is due.

    An engine matters if it is pinned, or much stronger than all that have answered.
    """
    due = [engine for engine, answer in answers.items() if not answer.done()]
    translated = [answer.engine for answer in answered(answers) if answer.texts]
    if pinned in due or priors.best(due) >= MUCH_STRONGER * priors.best(translated):
        return False
    return len(translated) >= len(due)
