"""`starling export`: writes a chat's corpus in a file format."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import ChatName, Source, Target, warn
from bot.cli.existing_database import run_on_existing_database
from bot.cli.output_file import atomic_output
from bot.cli.progress import bar
from bot.errors import FileWriteError, StarlingError
from bot.notes import PluralNote

if TYPE_CHECKING:
    from bot.service import Service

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

    async def export(service: "Service") -> None:
        from bot.service import Selection
        from bot.text.languages import parse

        selection = Selection(
            tuple(parse(name) for name in (source, target) if name) or None,
            Selection.parse_day(since) if since else None,
            Selection.parse_day(until) if until else None,
        )
        if not (found := await service.chats.find(chat)):
            raise StarlingError("There is no chat “{name}”.", name=chat)
        try:
            with (
                atomic_output(output, service.database.path) if output else nullcontext() as path,
                path.open("wb") if path else nullcontext(sys.stdout.buffer) as out,
                bar("Exporting") as progress,
            ):
                count = await service.exporter.write(found, format, out, selection, progress)
                out.flush()
        except BrokenPipeError:
            raise  # typer ends quietly, as after `| head`
        except OSError as error:
            raise FileWriteError(error) from None
        warn(PluralNote("Exported {count} phrase.", "Exported {count} phrases.", count=count))

    run_on_existing_database(export)
