"""`starling backup`: copies the database to a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.existing_database import run_on_existing_database
from bot.cli.output_file import atomic_output
from bot.errors import FileWriteError

if TYPE_CHECKING:
    from bot.service import Service


def command(file: Annotated[Path, typer.Argument(metavar="FILE", dir_okay=False)]) -> None:
    """Copy the whole database to FILE, and verify the copy. Safe while the bot runs.

    To restore: stop the bot, move the data folder aside, and put FILE into a new, empty one as
    starling.sqlite3.
    """
    if file.exists() and not file.is_file():
        raise typer.BadParameter("a backup needs a regular file.")

    async def back_up(service: "Service") -> None:
        database = service.database
        try:
            with atomic_output(file, database.path) as draft:
                await database.back_up(draft)
        except OSError as error:
            raise FileWriteError(error) from None
        print(f"Backed up {database.path} to {file}.")

    run_on_existing_database(back_up)
