"""Saves the engines' usage in the background, exports it as metrics, and warns the operator."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from prometheus_client import Gauge

from bot.accounts.usage import Ledger, Usage
from bot.errors import StarlingError
from bot.notes import Note
from bot.settings import variable_name
from bot.storage.database import Database

# While messages come. A process that is killed loses the count of its last such interval.
SAVE_SECONDS = 1
# While none come, for the metrics to show what other processes have sent.
REFRESH_SECONDS = 60

SENT = Gauge("starling_engine_characters_sent", "Characters sent this month.", ["engine"])
LEFT = Gauge("starling_engine_characters_left", "What is left of the month's budget.", ["engine"])


@asynccontextmanager
async def open_ledger(
    database: Database, warn: Callable[[Note], None] | None
) -> AsyncIterator[Ledger]:
    """Yields a ledger that is saved regularly. `warn` is told when a budget is running out."""
    ledger = Ledger(database)
    with suppress(StarlingError):
        await ledger.current_usage()
    saving = asyncio.create_task(_save_regularly(ledger, warn))
    try:
        yield ledger
    finally:
        saving.cancel()
        with suppress(StarlingError):
            await ledger.current_usage()


def export_metrics(ledger: Ledger, engine: str) -> None:
    """Has the metrics show the engine's usage. Without a budget, what is left is infinite."""

    def left() -> float:
        characters = ledger.usage(engine).left
        return math.inf if characters is None else characters

    SENT.labels(engine).set_function(lambda: ledger.usage(engine).sent)
    LEFT.labels(engine).set_function(left)


async def _save_regularly(ledger: Ledger, warn: Callable[[Note], None] | None) -> None:
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(ledger.has_unsaved.wait(), REFRESH_SECONDS)
        # Until something is sent, the bot may still be starting, with no way to send a warning.
        has_sent = ledger.has_unsaved.is_set()
        await asyncio.sleep(SAVE_SECONDS)
        # If the database fails, the counts stay in memory for the next time.
        with suppress(StarlingError):
            for usage in await ledger.current_usage():
                if warn and has_sent and usage.is_running_out and await ledger.claim_warning(usage):
                    warn(_warning(usage))


def _warning(usage: Usage) -> Note:
    assert usage.budget
    return Note(
        "{engine} has used {percent}% of this month's budget. See /usage, or raise {setting}.",
        engine=usage.engine,
        percent=100 * usage.sent // usage.budget,
        setting=variable_name(usage.engine, "budget"),
    )
