"""`starling check`: tries the settings, the token, the database, the models and each engine."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import typer

from bot.cli.common import run_with_settings
from bot.errors import StarlingError

if TYPE_CHECKING:
    from bot.service import Service
    from bot.settings import Settings


def command() -> None:
    """Try the settings, token, database, models and engines, and say how to fix what fails."""
    if not run_with_settings(_check):
        raise typer.Exit(1)


async def _check(settings: "Settings") -> bool:
    """Prints a line for each part, and returns whether all of them work."""
    from bot import diagnosis
    from bot.service import open_service
    from bot.telegram.inbox.webhook import Webhook
    from bot.telegram.monitor import Monitor

    settings.section(Webhook, "webhook")
    settings.section(Monitor, "monitor")
    all_work = True
    # These come first, since a misspelt variable may be why the service can't be opened.
    for problem in diagnosis.unknown_variables(settings):
        print(f"✗ {problem}", flush=True)
        all_work = False
    async with open_service(settings, notify=lambda _: None, terminal=True) as service:
        if not settings.token:
            print("- token: not set, so only the terminal works. @BotFather in Telegram gives one.")
        async for works, detail in _try_each_part(service):
            print(f"{'✓' if works else '✗'} {detail}", flush=True)
            all_work = all_work and works
        # By now the engines have listed their languages.
        for problem in diagnosis.engine_problems(settings, service.engines):
            print(f"✗ {problem}")
            all_work = False
        for remark in diagnosis.one_way_pairs(settings, service.engines):
            print(f"- {remark}")
        for usage in await service.ledger.current_usage():
            print(f"{'⚠' if usage.is_running_out else '-'} {usage.summary}")
    return all_work


async def _try_each_part(service: "Service") -> AsyncIterator[tuple[bool, object]]:
    from bot.telegram.client import describe

    if service.settings.token:
        try:
            yield True, f"token: {await describe(service.settings)}"
        except StarlingError as error:
            yield False, error
    try:
        await service.database.verify()
        yield True, f"database: {service.database.path}"
    except StarlingError as error:
        yield False, error
    if model := service.meaning_model.name:
        works = await service.meaning_model.is_available()
        yield works, f"meaning model: {model}" if works else service.meaning_model.UNAVAILABLE
    for answer in await service.engines.check():
        if answer.texts:
            yield True, f"{answer.engine}: {answer.texts[0]}"
        else:
            yield False, answer.failure
