"""Translates many lines at once for `starling translate`, and prints each in its turn."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from threading import Thread
from typing import Any, NamedTuple

from bot.cli import display, protocol
from bot.cli.common import languages_of, warn
from bot.errors import StarlingError
from bot.records import MEMORY, RULES
from bot.service import Service, Translation
from bot.text import directions, languages, limits

# Enough for a local model to fill its batches.
MAX_LINES_IN_FLIGHT = 32


class Options(NamedTuple):
    """The arguments of `starling translate`."""

    text: str | None  # None to read standard input
    source: str | None
    target: str | None
    chat: str
    engines: Sequence[str] | None
    json: bool


async def translate_and_print(service: Service, options: Options) -> bool:
    """Prints the rows for each text, and returns whether every text could be translated."""
    source = options.source and languages.parse(options.source)
    target = options.target and languages.parse(options.target)
    if source and source == target:
        raise StarlingError("--from and --to name the same language.")
    chat = await service.chats.get(options.chat)
    chat_languages = languages_of(chat, service.settings)
    own_rows = (MEMORY, RULES) if options.engines is None else options.engines

    async def translate(text: str) -> Translation | None:
        if not text.strip():
            return None
        requests = directions.requests_for(text, chat_languages, source=source, target=target)
        [translation] = await service.translate(chat, requests[:1], own_rows=own_rows)
        return translation

    if options.text is not None:
        return await _print(translate(limits.validated(options.text)), 1, options)
    started = _start_each_line(translate)
    outcomes: list[bool] = []
    while task := await started.get():
        outcomes.append(await _print(task, len(outcomes) + 1, options))
    return all(outcomes)


def _start_each_line(
    translate: Callable[[str], Coroutine[Any, Any, Translation | None]],
) -> asyncio.Queue[asyncio.Task[Translation | None] | None]:
    """Returns a queue that gets a running task for each line of standard input, and then None."""
    started = asyncio.Queue[asyncio.Task[Translation | None] | None](MAX_LINES_IN_FLIGHT)
    loop = asyncio.get_running_loop()

    async def start(line: str) -> None:
        await started.put(loop.create_task(translate(line)))

    def read() -> None:
        # Not sys.stdin, whose lock this thread would still hold when Python exits.
        with open(0, encoding="utf-8-sig", errors="surrogateescape", closefd=False) as lines:
            for line in lines:
                asyncio.run_coroutine_threadsafe(start(line), loop).result()
        asyncio.run_coroutine_threadsafe(started.put(None), loop)

    Thread(target=read, daemon=True).start()
    return started


async def _print(result: Awaitable[Translation | None], line: int, options: Options) -> bool:
    """Prints one line's rows, or warns and returns False if it could not be translated."""
    translation, failure = None, None
    try:
        translation = await result
    except StarlingError as error:
        failure = str(error)
    if translation and not translation.rows and translation.failures:
        failure = display.failures(translation)
    if failure:
        warn(f"starling: {failure}" if options.text else f"starling: line {line}: {failure}")
    if options.json:
        protocol.write(protocol.ranked(translation.rows if translation else []))
    elif translation and not failure:
        if line > 1:
            print()
        print(display.ranked_list(translation.request.pair, translation.shortlist), flush=True)
        if not translation.rows:
            print("No translation.", flush=True)
    return failure is None
