"""`starling translate`: ranks translations of a text, or of each line of standard input."""

from typing import Annotated

import typer

from bot.cli.common import DEFAULT_CHAT, ChatName, Source, Target, run_with_service


def command(
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", show_default=False)] = None,
    source: Source = None,
    target: Target = None,
    chat: ChatName = DEFAULT_CHAT,
    engines: Annotated[
        str | None, typer.Option(metavar="A,B", help="Only these; memory and rules count too.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="One JSON line for each text.")] = False,
) -> None:
    """Rank translations of a text, or of each line of standard input."""
    from bot.cli.lines import Options, translate_and_print

    named = None if engines is None else engines.replace(",", " ").split()
    options = Options(" ".join(text) if text else None, source, target, chat, named, json)
    if not run_with_service(lambda service: translate_and_print(service, options), named):
        raise typer.Exit(1)
