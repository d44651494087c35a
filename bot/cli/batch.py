"""Translates many lines at once, and prints each in its turn."""

import asyncio
from dataclasses import dataclass
from threading import Thread

from bot.cli import protocol, terminal
from bot.cli.running import languages_of
from bot.corpus.database import Database
from bot.notes import StarlingError
from bot.records import MEMORY, OWNER, RULES, Request
from bot.service import candidates, chats
from bot.service.translator import Translation, directions, open_translator
from bot.settings import Settings
from bot.text import languages

# Enough lines in flight for a local model to fill its batches.
WINDOW = 32


@dataclass
class Batch:
    text: str | None
    source: str | None
    target: str | None
    chat: str
    engines: str | None
    json: bool

    async def translate(self, settings: Settings, database: Database) -> bool:
        """Whether every text got a translation."""
        source, target = (tag and languages.parse(tag) for tag in (self.source, self.target))
        if source and source == target:
            raise StarlingError("--from and --to name the same language.")
        own: tuple[str, ...] = (MEMORY, RULES)
        if self.engines is not None:
            own = tuple(self.engines.replace(",", " ").split())
            settings = settings.model_copy(update={"engines": own})
        chat = await chats.get(database, self.chat)
        chosen = languages_of(chat, settings)

        async with open_translator(settings, database, terminal.warn, terminal=True) as translator:

            async def translate_line(text: str) -> Translation | None:
                if not text.strip():
                    return None
                pair = directions(candidates.checked(text), chosen, source, target)[0]
                translation = await translator.start(chat, OWNER, Request(text, pair), own)
                await translation.complete()
                return translation

            started = asyncio.Queue[asyncio.Task[Translation | None] | None](WINDOW)
            loop = asyncio.get_running_loop()

            async def begin(line: str | None) -> None:
                await started.put(None if line is None else loop.create_task(translate_line(line)))

            def feed() -> None:
                # Not sys.stdin, whose lock this thread would still hold when Python exits.
                with open(
                    0, encoding="utf-8-sig", errors="surrogateescape", closefd=False
                ) as lines:
                    for line in lines:
                        asyncio.run_coroutine_threadsafe(begin(line), loop).result()
                asyncio.run_coroutine_threadsafe(begin(None), loop)

            if self.text is None:
                Thread(target=feed, daemon=True).start()
            else:
                await begin(candidates.checked(self.text))
                await begin(None)
            outcomes: list[bool] = []
            while task := await started.get():
                outcomes.append(await self._print(task, len(outcomes) + 1))
            return all(outcomes)

    async def _print(self, task: asyncio.Task[Translation | None], line: int) -> bool:
        translation, trouble = None, None
        try:
            translation = await task
        except StarlingError as error:
            trouble = str(error)
        rows = translation.rows if translation else []
        if translation and not rows and translation.failures:
            trouble = terminal.excuse(translation)
        if trouble:
            terminal.warn(f"starling: {'' if self.text else f'line {line}: '}{trouble}")
        if self.json:
            protocol.write(protocol.ranked(rows))
        elif translation and not trouble:
            shown = terminal.listing(translation.request.pair, candidates.shortlist(rows))
            print("\n" * (line > 1) + shown + "\nNo translation." * (not rows), flush=True)
        return not trouble
