"""The conversation in the terminal: a text gets ranked rows, and a row's number picks it."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from io import TextIOWrapper

from bot.cli import display
from bot.cli.common import languages_of
from bot.errors import StarlingError
from bot.records import OWNER, Chat, Offer, Pair, Phrase, Request
from bot.service import Service, Status
from bot.text import detection, directions, language_choice
from bot.text.languages import name

HELP = """\
Type a sentence to translate it, then a row's number to use that row.
/edit TEXT    save your own wording      /undo        take back the last pick
/why          explain the order          /flip        the other direction
/lang en fr   choose languages           /formality   formal, informal or off
/engines      list; off, on or pin one   /quit        leave (or Ctrl-D)
/differences  ask a language model how the rows differ in meaning and tone"""


async def converse(service: Service, chat_name: str) -> None:
    """Answers each line of standard input until it ends or the user leaves."""
    conversation = Conversation(service, await service.chats.get(chat_name))
    languages = await conversation.set_languages("")
    print(f"{languages}. Type a sentence, then a row's number to use it. /help")
    await service.clean_up()
    detection.preload()
    for line in _input_lines():
        try:
            print(await conversation.answer(line), flush=True)
        except StarlingError as error:
            print(error, flush=True)


class Conversation:
    """One user's session. Each command takes what was typed after it, and returns its answer."""

    def __init__(self, service: Service, chat: Chat) -> None:
        self._service = service
        self._chat = chat
        self._offer: Offer | None = None
        self._picks: list[Phrase] = []

    async def answer(self, line: str) -> str:
        commands: dict[str, Callable[[str], Awaitable[str]]] = {
            "/use": self.use,
            "/edit": self.save_wording,
            "/undo": self.undo,
            "/why": self.why,
            "/differences": self.explain_differences,
            "/flip": self.flip,
            "/lang": self.set_languages,
            "/formality": self.set_formality,
            "/engines": self.set_engines,
        }
        first, _, rest = line.partition(" ")
        if command := commands.get(first.lower()):
            return await command(rest.strip())
        if line.isdecimal() and len(line) == 1:
            return await self.use(line)
        if first.startswith("/") and first[1:].isalpha():
            return HELP
        return await self._translate(directions.requests_for(line, self._languages)[0])

    async def use(self, place: str) -> str:
        rows = {str(number): row for number, row in enumerate(self._latest_offer.rows, 1)}
        if place not in rows:
            raise StarlingError("There is no row {place}.", place=place or "without a number")
        return await self.save_wording(rows[place].text)

    async def save_wording(self, text: str) -> str:
        if not text:
            raise StarlingError("Write /edit and then your own wording.")
        pick = await self._service.picks.add(self._chat, OWNER, self._latest_offer, text)
        self._picks.append(pick)
        return f"Saved: {pick.target}"

    async def undo(self, _: str) -> str:
        # A pick is gone already if a later one for the same text replaced it.
        while self._picks:
            if pick := await self._service.picks.remove(self._chat, self._picks.pop().id, OWNER):
                return f"Removed: {pick.target}"
        raise StarlingError("There is no pick to take back.")

    async def why(self, _: str) -> str:
        offer = self._latest_offer
        back_translations = await self._service.explanations.back_translate(self._chat, offer)
        details = []
        for row, back_translation in zip(offer.rows, back_translations, strict=True):
            lines = [f"• {reason}" for reason in row.reasons]
            if back_translation:
                lines += f"↩ {back_translation.text}".split("\n")
                if back_translation.caveat:
                    lines.append(str(back_translation.caveat))
            details.append([*lines, *map(str, row.figures)])
        pair = offer.request.pair
        text = display.ranked_list(pair, offer.rows, details)
        if any(back_translations):
            text += f"\n↩ is the row translated back into {name(pair.source)}."
        else:
            text += f"\nNo engine could translate these back into {name(pair.source)}."
        if self._service.explanations.can_explain_differences(self._chat, offer):
            text += "\n/differences asks a language model how the rows differ."
        return text

    async def explain_differences(self, _: str) -> str:
        opinion = await self._service.explanations.explain_differences(
            self._chat, self._latest_offer, language="en"
        )
        return display.printable(f"{opinion.caveat}\n{opinion.text}")

    async def flip(self, _: str) -> str:
        return await self._translate(
            directions.flipped(self._latest_offer.request, self._languages)
        )

    async def set_languages(self, typed: str) -> str:
        if typed:
            chosen = language_choice.choose(language_choice.parse_list(typed), self._languages)
            self._chat = await self._service.chats.change(self._chat, languages=chosen)
        return " ⇄ ".join(map(name, self._languages))

    async def set_formality(self, typed: str) -> str:
        if typed:
            self._chat = await self._service.chats.change_formality(self._chat, typed)
        return f"Formality: {self._chat.preferences.formality}"

    async def set_engines(self, typed: str) -> str:
        if typed:
            self._chat = await self._service.chats.change_engines(self._chat, typed)
        statuses = self._service.engines.status(Pair(*self._languages[:2]))
        return "\n".join(map(self._describe_engine, statuses))

    @property
    def _languages(self) -> tuple[str, ...]:
        return languages_of(self._chat, self._service.settings)

    @property
    def _latest_offer(self) -> Offer:
        if not self._offer:
            raise StarlingError("Type a sentence to translate first.")
        return self._offer

    async def _translate(self, request: Request) -> str:
        self._offer = None
        [translation] = await self._service.translate(self._chat, [request])
        rows = translation.shortlist
        self._offer = await self._service.offers.add(self._chat, OWNER, translation.request, rows)
        return display.ranked_list(request.pair, rows) if rows else display.failures(translation)

    def _describe_engine(self, status: Status) -> str:
        preferences = self._chat.preferences
        if status.engine in self._service.engines.allowed(preferences):
            line = str(status.not_ready_reason or f"{status.engine}: ready")
        else:
            line = f"{status.engine}: off"
        if status.engine == preferences.pinned:
            line += " (pinned)"
        if status.third_party:
            line += " (sends text to a third party)"
        return line


def _input_lines() -> Iterator[str]:
    """Yields the lines that the user types or pipes in. Piped ones are printed as if typed."""
    is_typed = sys.stdin.isatty()
    if is_typed:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() history and line editing)
    elif isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("\n> " if is_typed else "").strip()) not in ("/quit", "/exit"):
            if not line:
                continue
            if not is_typed:
                print(f"\n> {line.encode(errors='replace').decode()}")
            yield line
