"""`starling import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.progress import bar
from bot.cli.running import ChatName, Source, Target, languages_of, run

if TYPE_CHECKING:
    from bot.corpus.database import Database
    from bot.settings import Settings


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

    async def work(settings: "Settings", database: "Database") -> None:
        from dataclasses import replace

        from bot.records import Pair
        from bot.service import chats, importing
        from bot.text.languages import parse

        pair = Pair(parse(source), parse(target)) if source and target else None
        if pair and pair.source == pair.target:
            raise typer.BadParameter("--from and --to name the same language.")
        found = await chats.get(database, chat)
        usual = languages_of(found, settings)
        found = replace(found, preferences=replace(found.preferences, languages=usual))
        with bar("Importing") as progress:
            report = await importing.import_file(
                database,
                found,
                file,
                pair=pair,
                encoding=encoding,
                glossary=glossary,
                progress=progress,
            )
        print(*report.notes(), sep="\n")
        if not report.pairs:
            raise typer.Exit(1)

    run(work)
