"""`starling evaluate`: scores each engine on the user's own phrases."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import (
    DEFAULT_CHAT,
    ChatName,
    Source,
    Target,
    languages_of,
    parse_pair,
    run_with_service,
)
from bot.cli.progress import bar
from bot.errors import StarlingError

if TYPE_CHECKING:
    from bot.records import Chat
    from bot.service import Service


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", exists=True, dir_okay=False)
    ] = None,
    chat: ChatName = DEFAULT_CHAT,
    source: Source = None,
    target: Target = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=1, help="Phrases to send to each engine.")
    ] = 200,
    engines: Annotated[str | None, typer.Option(metavar="A,B", help="Only these.")] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Rank by the result in every chat.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """Score each engine on your own translations.

    Takes them from a file that `import` reads, or else from the chat's corpus. Only the chat's
    engines are asked, and what they are sent counts against their budgets.
    """
    if bool(source) != bool(target):
        raise typer.BadParameter("give both --from and --to, or neither.")

    async def evaluate(service: "Service") -> None:
        from bot.cli import evaluation_report, protocol

        pair = parse_pair(source, target) if source and target else None
        found = await _find_chat(service, chat)
        with bar("Translating") as progress:
            evaluation = await service.evaluator.evaluate(found, file, pair, sample, progress)
        applied = apply and bool(evaluation.measured_priors)
        if applied:
            await service.evaluator.apply(evaluation)
        if json:
            protocol.write(evaluation_report.as_json(evaluation, applied))
        else:
            print(evaluation_report.as_text(evaluation, applied))
        if not evaluation.comparison:
            raise typer.Exit(1)

    named = None if engines is None else engines.replace(",", " ").split()
    run_with_service(evaluate, named)


async def _find_chat(service: "Service", name: str) -> "Chat":
    """Returns the chat, with the default languages if it has chosen none."""
    # A mistyped id must not make a new chat, which would allow every engine.
    if name != DEFAULT_CHAT and not await service.chats.find(name):
        raise StarlingError("There is no chat “{name}”.", name=name)
    chat = await service.chats.get(name)
    languages = languages_of(chat, service.settings)
    return replace(chat, preferences=replace(chat.preferences, languages=languages))
