"""`starling import`: adds a file to a chat's corpus or glossary."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import (
    NO_ENGINES,
    ChatName,
    Source,
    Target,
    languages_of,
    parse_pair,
    run_with_service,
)
from bot.cli.progress import bar

if TYPE_CHECKING:
    from bot.service import Service


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    chat: ChatName,
    source: Source = None,
    target: Target = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cp1252, if it was misjudged.")
    ] = None,
    glossary: Annotated[
        bool, typer.Option("--glossary", help="Add the pairs as glossary terms.")
    ] = False,
) -> None:
    """Add the pairs in a file to a chat's corpus.

    Reads TMX, CSV, TSV, xlsx and Starling's exports, also gzipped. A bad file changes nothing.
    """
    if bool(source) != bool(target):
        raise typer.BadParameter("give both --from and --to, or neither.")

    async def import_file(service: "Service") -> None:
        pair = parse_pair(source, target) if source and target else None
        found = await service.chats.get(chat)
        usual = languages_of(found, service.settings)
        found = replace(found, preferences=replace(found.preferences, languages=usual))
        with bar("Importing") as progress:
            report = await service.importer.import_file(
                found,
                file,
                pair=pair,
                encoding=encoding,
                glossary=glossary,
                progress=progress,
            )
        print(*report.notes(), sep="\n")
        if not report.valid:
            raise typer.Exit(1)

    run_with_service(import_file, NO_ENGINES)
