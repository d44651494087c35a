"""`starling backup`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.output import replacing
from bot.cli.running import run

if TYPE_CHECKING:
    from bot.corpus.database import Database


def command(file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)]) -> None:
    """Copy the whole database to FILE. Safe while the bot runs.

    To restore: stop the bot, move the data folder aside, and put FILE into a new, empty one as
    starling.sqlite3.
    """
    if file.exists() and not file.is_file():
        raise typer.BadParameter("a backup needs a regular file.")

    async def work(_: object, database: "Database") -> None:
        from bot.service import backup, exporting

        try:
            with replacing(file, database.path) as draft:
                await backup.write(database, draft)
        except OSError as error:
            raise exporting.unwritable(error) from None
        print(f"Backed up {database.path} to {file}.")

    run(work)
