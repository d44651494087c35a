"""What every command shares: its options, an event loop, and one clear line for an error."""

import signal
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from bot.notes import StarlingError

if TYPE_CHECKING:
    from bot.corpus.database import Database
    from bot.records import Chat
    from bot.settings import Settings

T = TypeVar("T")

TERMINAL_CHAT = "terminal"

ChatName = Annotated[
    str, typer.Option("--chat", metavar="ID", help="A Telegram chat id, or any name.")
]
Source = Annotated[str | None, typer.Option("--from", metavar="L", help="The source language.")]
Target = Annotated[str | None, typer.Option("--to", metavar="L", help="The target language.")]


def languages_of(chat: "Chat", settings: "Settings") -> tuple[str, ...]:
    return chat.preferences.languages or settings.languages or ("en", "de")


def run(work: Callable[["Settings", "Database"], Awaitable[T]]) -> T:
    """Runs `work` with the operator's settings and the open database."""
    from bot import logs, settings
    from bot.corpus.database import open_database

    if sys.platform == "win32":
        from asyncio import run as run_loop
    else:
        from uvloop import run as run_loop

    async def opened() -> T:
        # asyncio's own handler can't interrupt a command that is waiting for input.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        loaded = settings.load()
        logs.configure(loaded.log_level)
        async with open_database(loaded.data_dir) as database:
            return await work(loaded, database)

    try:
        return run_loop(opened())
    except StarlingError as error:
        raise SystemExit(f"starling: {error}") from None
