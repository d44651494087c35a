"""`starling translate` and `starling chat`."""

from typing import Annotated

import typer

from bot.cli.running import TERMINAL_CHAT, ChatName, Source, Target, run


def command(
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", show_default=False)] = None,
    source: Source = None,
    target: Target = None,
    chat: ChatName = TERMINAL_CHAT,
    engines: Annotated[
        str | None, typer.Option(metavar="A,B", help="Only these; memory and rules count too.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="One JSON line for each text.")] = False,
) -> None:
    """Rank translations of a text, or of each line of standard input."""
    from bot.cli.batch import Batch

    batch = Batch(" ".join(text) if text else None, source, target, chat, engines, json)
    if not run(batch.translate):
        raise typer.Exit(1)


def chat(chat: ChatName = TERMINAL_CHAT) -> None:
    """Hold the bot's conversation in the terminal, with no token."""
    from bot.cli.conversation import hold

    run(lambda settings, database: hold(settings, database, chat))
