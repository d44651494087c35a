"""/glossary."""

import re
import zlib

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Pair, Term
from bot.service import Entry
from bot.telegram import importing, languages
from bot.telegram.markup import Text, code
from bot.telegram.turn import Turn, grid, number
from bot.text.language_choice import sides
from bot.text.language_choice import typed as typed_languages

MOST_LINES = 20
SUGGESTED = 4
_TERM = re.compile(r"(?:([\w -]+):\s)?(.+?)\s*(?:=>?|->|→)\s*(.*)")


async def command(turn: Turn, typed: str) -> None:
    """A change on each line: `ticket = Vorgang`, `keep Starling` or `remove ticket`."""
    if importing.with_file(turn):
        await importing.command(turn, f"glossary {typed}")
        return
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    if not lines:
        await page(turn, "0")
        return
    if len(lines) > MOST_LINES:
        raise StarlingError("Send a list that long as a file, with the caption /glossary.")
    await turn.require_admin()
    for line in lines:
        await _change(turn, line)


async def page(turn: Turn, wanted: str) -> None:
    await turn.acknowledge()
    listed = await turn.service.glossary.page(turn.chat, number(wanted))
    entries = list(enumerate(listed.entries, 1))
    lines = "\n".join(f"{place}. {_describe(turn, entry)}" for place, entry in entries)
    usage: Text = [
        code("/glossary ticket = Vorgang"),
        f"\n{turn.tell(Note('fixes a term'))}\n",
        code("/glossary keep Starling"),
        f"\n{turn.tell(Note('leaves a word untranslated'))}",
    ]
    deletes = [turn.button(f"🗑 {n}", "unterm", entry.id, listed.number) for n, entry in entries]
    offers = [
        [turn.button(f"➕ {term.source} = {term.target}", "suggested", _digest(term))]
        for _, term in ([] if listed.number else await _suggestions(turn))
    ]
    await turn.show(
        lines or Note("The glossary is empty."),
        usage,
        Note("➕ adds a term that you always translate the same way.") if offers else [],
        keyboard=[*grid(deletes, 5), turn.pager("terms", listed.number, listed.pages), *offers],
    )


async def remove(turn: Turn, entry: str, wanted: str) -> None:
    await turn.require_admin()
    await turn.service.glossary.remove(turn.chat, number(entry))
    await page(turn, wanted)


async def swap(turn: Turn, entry_id: str) -> None:
    """One word says little about its language, so the guess can be wrong."""
    await turn.require_admin()
    entry = await turn.service.glossary.remove(turn.chat, number(entry_id))
    if not (entry and entry.pair):
        raise ExpiredError
    await _confirm(
        turn, await turn.service.glossary.add(turn.chat, entry.pair.flipped, *entry.term)
    )


async def accept(turn: Turn, digest: str) -> None:
    await turn.require_admin()
    for pair, term in await _suggestions(turn):
        if _digest(term) == digest:
            await turn.service.glossary.add(turn.chat, pair, *term)
    await page(turn, "0")


async def _suggestions(turn: Turn) -> list[tuple[Pair, Term]]:
    first, *others = languages.current(turn)
    return [
        (pair, suggestion.term)
        for pair in (Pair(first, other) for other in others)
        for suggestion in await turn.service.lexicon.suggested_terms(turn.chat, pair, SUGGESTED)
    ][:SUGGESTED]


def _digest(term: Term) -> str:
    """A term may be too long for a button."""
    return str(zlib.crc32("=".join(term).encode()))


async def _change(turn: Turn, line: str) -> None:
    verb, _, rest = line.partition(" ")
    if verb.lower() in ("remove", "delete") and rest and not _TERM.fullmatch(line):
        await turn.service.glossary.remove_word(turn.chat, rest)
        await turn.say(Note("Deleted"))
    elif term := _TERM.fullmatch(rest if verb.lower() == "add" and _TERM.fullmatch(rest) else line):
        named, source, target = term.groups()
        if pair := await _pair(turn, named, source, target):
            await _confirm(turn, await turn.service.glossary.add(turn.chat, pair, source, target))
    elif verb.lower() == "keep" and rest:
        await _confirm(turn, await turn.service.glossary.keep(turn.chat, rest))
    else:
        raise StarlingError(
            "Write /glossary ticket = Vorgang, /glossary keep Starling or /glossary remove ticket."
        )


async def _pair(turn: Turn, named: str | None, source: str, target: str) -> Pair | None:
    if named:
        if len(tags := typed_languages(named)) != 2:
            raise StarlingError("Name two languages, such as /glossary en de: ticket = Vorgang")
        return Pair(*tags)
    if not (chosen := await languages.of_chat(turn)):
        return None
    return sides(source, target, chosen)


async def _confirm(turn: Turn, entry: Entry) -> None:
    keyboard = [[turn.button(Note("⇄ Swap the languages"), "swap", entry.id)]] if entry.pair else []
    await turn.show(f"✓ {_describe(turn, entry)}", keyboard=keyboard)


def _describe(turn: Turn, entry: Entry) -> str:
    if not entry.pair:
        return turn.tell(Note("{word} stays untranslated", word=entry.term.source))
    source, target = map(turn.language, entry.pair)
    return f"{entry.term.source} ({source}) = {entry.term.target} ({target})"
