"""/glossary lists, adds and deletes the chat's terms, and suggests new ones."""

import re
import zlib

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Pair, Term
from bot.service import Entry
from bot.telegram import permissions
from bot.telegram.delivery.buttons import grid, page_buttons, parse_number
from bot.telegram.delivery.markup import Paragraph, code
from bot.telegram.handlers import importing, languages
from bot.telegram.turn import Turn
from bot.text import language_choice

MAX_TYPED_LINES = 20
MAX_SUGGESTIONS = 4

# `ticket = Vorgang` or `en de: ticket = Vorgang`. An arrow may stand for the equals sign.
_DEFINITION = re.compile(
    r"(?:(?P<languages>[\w -]+):\s)?(?P<source>.+?)\s*(?:=>?|->|→)\s*(?P<target>.*)"
)


async def command(turn: Turn, arguments: str) -> None:
    """Imports the attached file, makes the change on each typed line, or else lists the terms."""
    if importing.message_with_file(turn):
        await importing.command(turn, f"glossary {arguments}")
        return
    lines = [line.strip() for line in arguments.splitlines() if line.strip()]
    if not lines:
        await show_page(turn, "0")
        return
    if len(lines) > MAX_TYPED_LINES:
        raise StarlingError("Send a list that long as a file, with the caption /glossary.")
    await permissions.require_admin(turn)
    for line in lines:
        await _apply_line(turn, line)


async def show_page(turn: Turn, page_number: str) -> None:
    await turn.acknowledge()
    page = await turn.service.glossary.page(turn.chat, parse_number(page_number))
    lines = []
    delete_buttons = []
    for place, entry in enumerate(page.entries, 1):
        lines.append(f"{place}. {_describe(turn, entry)}")
        delete_buttons.append(turn.button(f"🗑 {place}", "unterm", entry.id, page.number))
    paragraphs: list[Note | Paragraph] = [
        "\n".join(lines) or Note("The glossary is empty."),
        _usage(turn),
    ]
    keyboard = [*grid(delete_buttons, width=5), page_buttons("terms", page.number, page.pages)]

    if page.number == 0 and (suggestions := await _suggestions(turn)):
        paragraphs.append(Note("➕ adds a term that you always translate the same way."))
        for _, term in suggestions:
            label = f"➕ {term.source} = {term.target}"
            keyboard.append([turn.button(label, "suggested", _checksum(term))])
    await turn.say_in_place(*paragraphs, keyboard=keyboard)


async def delete(turn: Turn, entry_id: str, page_number: str) -> None:
    await permissions.require_admin(turn)
    await turn.service.glossary.remove(turn.chat, parse_number(entry_id))
    await show_page(turn, page_number)


async def swap_languages(turn: Turn, entry_id: str) -> None:
    """Corrects a wrong guess of which side of a new term is in which language."""
    await permissions.require_admin(turn)
    entry = await turn.service.glossary.remove(turn.chat, parse_number(entry_id))
    if not (entry and entry.pair):
        raise ExpiredError
    swapped = await turn.service.glossary.add(turn.chat, entry.pair.flipped, *entry.term)
    await _confirm(turn, swapped)


async def accept_suggestion(turn: Turn, checksum: str) -> None:
    await permissions.require_admin(turn)
    for pair, term in await _suggestions(turn):
        if _checksum(term) == checksum:
            await turn.service.glossary.add(turn.chat, pair, *term)
    await show_page(turn, "0")


async def _apply_line(turn: Turn, line: str) -> None:
    """Carries out `[add] ticket = Vorgang`, `keep Starling` or `remove ticket`."""
    first_word, _, rest = line.partition(" ")
    verb = first_word.lower()
    if verb == "add" and _DEFINITION.fullmatch(rest):
        line = rest
    if definition := _DEFINITION.fullmatch(line):
        await _add_term(turn, definition["languages"], definition["source"], definition["target"])
    elif verb in ("remove", "delete") and rest:
        await turn.service.glossary.remove_word(turn.chat, rest)
        await turn.say(Note("Deleted"))
    elif verb == "keep" and rest:
        await _confirm(turn, await turn.service.glossary.add_untranslated(turn.chat, rest))
    else:
        raise StarlingError(
            "Write /glossary ticket = Vorgang, /glossary keep Starling or /glossary remove ticket."
        )


async def _add_term(turn: Turn, typed_languages: str | None, source: str, target: str) -> None:
    if typed_languages:
        tags = language_choice.parse_list(typed_languages)
        if len(tags) != 2:
            raise StarlingError("Name two languages, such as /glossary en de: ticket = Vorgang")
        pair = Pair(*tags)
    elif chat_languages := await languages.get_or_ask(turn):
        pair = language_choice.guess_pair(source, target, chat_languages)
    else:
        return
    await _confirm(turn, await turn.service.glossary.add(turn.chat, pair, source, target))


async def _confirm(turn: Turn, entry: Entry) -> None:
    keyboard = []
    if entry.pair:
        keyboard.append([turn.button(Note("⇄ Swap the languages"), "swap", entry.id)])
    await turn.say_in_place(f"✓ {_describe(turn, entry)}", keyboard=keyboard)


async def _suggestions(turn: Turn) -> list[tuple[Pair, Term]]:
    """Returns words in the chat's first language that its phrases always translate alike."""
    source, *targets = languages.current(turn)
    suggestions = []
    for target in targets:
        pair = Pair(source, target)
        found = await turn.service.lexicon.suggested_terms(turn.chat, pair, MAX_SUGGESTIONS)
        suggestions += [(pair, suggestion.term) for suggestion in found]
    return suggestions[:MAX_SUGGESTIONS]


def _checksum(term: Term) -> str:
    """Returns what stands for a term in a button's data, which holds only 64 bytes."""
    return str(zlib.crc32(f"{term.source}={term.target}".encode()))


def _describe(turn: Turn, entry: Entry) -> str:
    if not entry.pair:
        return turn.localise(Note("{word} stays untranslated", word=entry.term.source))
    source_language, target_language = map(turn.language_name, entry.pair)
    return f"{entry.term.source} ({source_language}) = {entry.term.target} ({target_language})"


def _usage(turn: Turn) -> Paragraph:
    defining = turn.localise(Note("fixes a term"))
    keeping = turn.localise(Note("leaves a word untranslated"))
    return [
        code("/glossary ticket = Vorgang"),
        f"\n{defining}\n",
        code("/glossary keep Starling"),
        f"\n{keeping}",
    ]
