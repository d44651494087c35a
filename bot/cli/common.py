"""What all commands share: options, an event loop with the service, and one line for an error."""

import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bot.errors import StarlingError

if TYPE_CHECKING:
    from bot.records import Chat, Pair
    from bot.service import Service
    from bot.settings import Settings

T = TypeVar("T")

DEFAULT_CHAT = "terminal"
NO_ENGINES = ()

ChatName = Annotated[
    str, typer.Option("--chat", metavar="ID", help="A Telegram chat id, or any name.")
]
Source = Annotated[str | None, typer.Option("--from", metavar="L", help="The source language.")]
Target = Annotated[str | None, typer.Option("--to", metavar="L", help="The target language.")]


def languages_of(chat: "Chat", settings: "Settings") -> tuple[str, ...]:
    """Returns the chat's languages, or else the operator's default, or else English and German."""
    return chat.preferences.languages or settings.languages or ("en", "de")


def parse_pair(source: str, target: str) -> "Pair":
    """Returns the language pair that --from and --to name."""
    from bot.records import Pair
    from bot.text.languages import parse

    pair = Pair(parse(source), parse(target))
    if pair.source == pair.target:
        raise typer.BadParameter("--from and --to name the same language.")
    return pair


def warn(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


def run_with_settings(work: Callable[["Settings"], Coroutine[Any, Any, T]]) -> T:
    """Runs `work` on an event loop with the operator's settings. Exits if it raises."""
    from bot import logs, settings

    if sys.platform == "win32":
        from asyncio import run
    else:
        from uvloop import run

    async def configured() -> T:
        # asyncio's own handler can't interrupt a command that is waiting for input.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        loaded = settings.load()
        logs.configure(loaded.log_level)
        return await work(loaded)

    try:
        return run(configured())
    except StarlingError as error:
        raise SystemExit(f"starling: {error}") from None


def run_with_service(
    work: Callable[["Service"], Awaitable[T]], engines: Sequence[str] | None = None
) -> T:
    """Runs `work` with the open service. `engines` replaces those that the settings switch on."""
    from bot.service import open_service

    async def opened(settings: "Settings") -> T:
        if engines is not None:
            settings = settings.model_copy(update={"engines": tuple(engines)})
        async with open_service(settings, warn, terminal=True) as service:
            return await work(service)

    return run_with_settings(opened)
