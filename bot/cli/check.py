"""`starling check`: tries the token, the database, the meaning model and each engine."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import typer

from bot.cli.common import run_with_settings
from bot.errors import StarlingError

if TYPE_CHECKING:
    from bot.service import Service
    from bot.settings import Settings


def command() -> None:
    """Try the token, the database, the models and each engine, and say how to fix what fails."""
    if not run_with_settings(_check):
        raise typer.Exit(1)


async def _check(settings: "Settings") -> bool:
    """Prints a line for each part, and returns whether all of them work."""
    from bot.service import open_service

    all_work = True
    async with open_service(settings, notify=lambda _: None, terminal=True) as service:
        if not settings.token:
            print("- token: not set, so only the terminal works. @BotFather in Telegram gives one.")
        async for works, detail in _try_each_part(service):
            print(f"{'✓' if works else '✗'} {detail}", flush=True)
            all_work = all_work and works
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
