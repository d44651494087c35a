"""The conversation in the terminal."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import TextIOWrapper
from typing import Any

from bot.cli import terminal
from bot.cli.running import languages_of
from bot.corpus.database import Database
from bot.notes import StarlingError
from bot.records import OWNER, Chat, Offer, Pair, Phrase, Request
from bot.service import candidates, chats, languages, picks, preferences
from bot.service.translator import Translator, directions, open_translator, second_guess
from bot.settings import Settings
from bot.text import detection
from bot.text.languages import name

HELP = """\
Type a sentence to translate it, then a row's number to use that row.
/edit TEXT    save your own wording      /undo        take back the last pick
/why          explain the order          /flip        the other direction
/lang en fr   choose languages           /formality   formal, informal or off
/engines      list; off, on or pin one   /quit        leave (or Ctrl-D)"""


@dataclass
class Conversation:
    settings: Settings
    database: Database
    translator: Translator
    chat: Chat
    offer: Offer | None = None
    picked: list[Phrase] = field(default_factory=list)

    @property
    def languages(self) -> tuple[str, ...]:
        return languages_of(self.chat, self.settings)

    @property
    def latest(self) -> Offer:
        if not self.offer:
            raise StarlingError("Type a sentence to translate first.")
        return self.offer

    async def answer(self, line: str) -> str:
        commands: dict[str, Callable[[str], Awaitable[str]]] = {
            "/use": self.use,
            "/edit": self.store,
            "/undo": self.undo,
            "/why": self.why,
            "/flip": self.flip,
            "/lang": self.lang,
            "/formality": self.formality,
            "/engines": self.engines,
        }
        first, _, rest = line.partition(" ")
        if command := commands.get(first.lower()):
            return await command(rest.strip())
        if line.isdecimal() and len(line) == 1:
            return await self.use(line)
        if first.startswith("/") and first[1:].isalpha():
            return HELP
        text = candidates.checked(line)
        return await self.translate(Request(text, directions(text, self.languages)[0]))

    async def translate(self, request: Request) -> str:
        self.offer = None
        translation = await self.translator.start(self.chat, OWNER, request)
        await translation.complete()
        self.offer = await self.translator.offer(self.chat, OWNER, translation)
        if not self.offer.rows:
            return terminal.excuse(translation)
        return terminal.listing(request.pair, self.offer.rows)

    async def use(self, place: str) -> str:
        rows = {str(number): row for number, row in enumerate(self.latest.rows, 1)}
        if place not in rows:
            raise StarlingError("There is no row {place}.", place=place or "without a number")
        return await self.store(rows[place].text)

    async def store(self, text: str) -> str:
        if not text:
            raise StarlingError("Write /edit and then your own wording.")
        pick = await picks.use(self.database, self.chat, OWNER, self.latest, text)
        self.picked.append(pick)
        return f"Saved: {pick.target}"

    async def undo(self, _: str) -> str:
        while self.picked:
            if pick := await picks.remove(self.database, self.chat, self.picked.pop().id, OWNER):
                return f"Removed: {pick.target}"
        raise StarlingError("There is no pick to take back.")

    async def why(self, _: str) -> str:
        offer = self.latest
        backs = await self.translator.back_translate(self.chat, offer)
        details = [
            [f"• {reason}" for reason in row.reasons] + [f"↩ {back}"] * bool(back)
            for row, back in zip(offer.rows, backs, strict=True)
        ]
        lack = f"\nNo engine could translate these back into {name(offer.request.pair.source)}."
        return terminal.listing(offer.request.pair, offer.rows, details) + lack * (not any(backs))

    async def flip(self, _: str) -> str:
        request = self.latest.request
        pair = second_guess(request.pair, self.languages)
        return await self.translate(replace(request, pair=pair))

    async def lang(self, typed: str) -> str:
        if typed:
            await self._change(languages=languages.choose(languages.typed(typed), self.languages))
        return " ⇄ ".join(map(name, self.languages))

    async def formality(self, typed: str) -> str:
        if typed:
            await self._change(**preferences.formality(typed))
        return f"Formality: {self.chat.preferences.formality}"

    async def engines(self, typed: str) -> str:
        pool, pair = self.translator.pool, Pair(*self.languages[:2])
        if typed:
            await self._change(**preferences.engines(typed, self.chat.preferences, pool.names))
        used = self.translator.engines(self.chat, pair)
        return "\n".join(
            (
                str(status.detail or f"{status.engine}: ready")
                if status.engine in used
                else f"{status.engine}: off"
            )
            + " (pinned)" * (status.engine == self.chat.preferences.pinned)
            + " (sends text to a third party)" * status.third_party
            for status in pool.status(pair)
        )

    async def _change(self, **changes: Any) -> None:
        self.chat = await chats.change(self.database, self.chat, **changes)


async def hold(settings: Settings, database: Database, chat_name: str) -> None:
    async with open_translator(settings, database, terminal.warn, terminal=True) as translator:
        talk = Conversation(settings, database, translator, await chats.get(database, chat_name))
        print(f"{await talk.lang('')}. Type a sentence, then a row's number to use it. /help")
        await picks.expire(database)
        detection.warm()
        for line in _lines():
            try:
                print(await talk.answer(line), flush=True)
            except StarlingError as error:
                print(error, flush=True)


def _lines() -> Iterator[str]:
    if typing := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() history and line editing)
    elif isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("\n> " if typing else "").strip()) not in ("/quit", "/exit"):
            if line:
                if not typing:
                    print(f"\n> {line.encode(errors='replace').decode()}")
                yield line
