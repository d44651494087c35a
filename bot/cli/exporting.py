"""`starling export`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.output import replacing
from bot.cli.progress import bar
from bot.cli.running import ChatName, Source, Target, run
from bot.notes import StarlingError

if TYPE_CHECKING:
    from bot.corpus.database import Database

Day = Annotated[
    str | None, typer.Option(metavar="DATE", help="Such as 2026-01-31; inclusive, UTC.")
]


def command(
    chat: ChatName,
    format: Annotated[str, typer.Option(metavar="F", help="tmx, csv, jsonl, anki or sqlite.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default, standard output."),
    ] = None,
    source: Source = None,
    target: Target = None,
    since: Day = None,
    until: Day = None,
) -> None:
    """Write a chat's corpus.

    --from and --to keep the phrases between those languages, either way round.
    """

    async def work(_: object, database: "Database") -> None:
        from bot.service import chats, exporting
        from bot.text.languages import parse

        selection = exporting.Selection(
            tuple(parse(name) for name in (source, target) if name) or None,
            exporting.day(since) if since else None,
            exporting.day(until) if until else None,
        )
        if not (found := await chats.find(database, chat)):
            raise StarlingError("There is no chat “{name}”.", name=chat)
        try:
            with (
                replacing(output, database.path) if output else nullcontext() as path,
                path.open("wb") if path else nullcontext(sys.stdout.buffer) as out,
                bar("Exporting") as progress,
            ):
                count = await exporting.export(database, found, format, out, selection, progress)
                out.flush()
        except BrokenPipeError:
            raise  # typer ends quietly, as after `| head`
        except OSError as error:
            raise exporting.unwritable(error) from None
        print(f"Exported: {count}.", file=sys.stderr)

    run(work)
