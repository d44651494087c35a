"""Runs a command that only reads, and so must not create a database in a mistyped folder."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from bot.cli.common import NO_ENGINES, run_with_service, run_with_settings

if TYPE_CHECKING:
    from bot.service import Service
    from bot.settings import Settings


def run_on_existing_database(work: Callable[["Service"], Awaitable[None]]) -> None:
    """Runs `work` with the service and no engines. Exits if the data folder has no database."""
    run_with_settings(_require_database)
    run_with_service(work, NO_ENGINES)


async def _require_database(settings: "Settings") -> None:
    from bot.service import require_database

    require_database(settings.data_dir)
