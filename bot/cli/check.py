"""`starling check`."""

from typing import TYPE_CHECKING

import typer

from bot.cli.running import run
from bot.notes import StarlingError

if TYPE_CHECKING:
    from bot.corpus.database import Database
    from bot.settings import Settings


def command() -> None:
    """Try the token, the database and each engine, and say how to fix what fails."""
    if not run(_check):
        raise typer.Exit(1)


async def _check(settings: "Settings", database: "Database") -> bool:
    from bot.chat.client import describe
    from bot.service.translator import open_translator

    passed = True

    def report(works: bool, detail: object) -> None:
        nonlocal passed
        passed &= works
        print(f"{'✓' if works else '✗'} {detail}", flush=True)

    if not settings.token:
        print("- token: not set, so only the terminal works. @BotFather in Telegram gives one.")
    else:
        try:
            report(True, f"token: {await describe(settings)}")
        except StarlingError as error:
            report(False, error)
    try:
        await database.verify()
        report(True, f"database: {database.path}")
    except StarlingError as error:
        report(False, error)
    async with open_translator(settings, database, lambda _: None, terminal=True) as translator:
        for answer in await translator.pool.check():
            report(bool(answer.texts), answer.failure or f"{answer.engine}: {answer.texts[0]}")
    return passed
