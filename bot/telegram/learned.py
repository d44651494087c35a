"""/rules and /word: what Starling has learned from the chat's phrases."""

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Pair, Request
from bot.service import ListedRule, WordTranslation
from bot.telegram import languages
from bot.telegram.markup import Text, bold, clipped, italic
from bot.telegram.turn import Turn, grid, number
from bot.text import directions
from bot.text.words import words

PAGE_SIZE = 8
SHOWN_CHARACTERS = 110


async def footer(turn: Turn, request: Request) -> Text:
    """Under the rows for a one-word message."""
    if turn.in_group or len(words(request.text[:100])) != 1:
        return []
    found = await turn.service.lexicon.known_translations(turn.chat, request.pair, request.text)
    listed = ", ".join(f"{each.text} ({each.uses}×)" for each in found)
    return [f"📖 {turn.tell(Note('In your phrases: {words}', words=listed))}"] if found else []


async def word(turn: Turn, typed: str) -> None:
    if not typed or len(typed) > 100:
        raise StarlingError("Add a word, such as /word invoice.")
    if not (chosen := await languages.of_chat(turn)):
        return
    # One word says little about its language, so the guess only decides what is tried first.
    guess = directions.requests_for(typed, chosen)[0].pair.source
    for source in sorted(chosen, key=lambda language: language != guess):
        blocks: list[Text] = []
        for pair in (Pair(source, target) for target in chosen if target != source):
            found = (await turn.service.lexicon.translations(turn.chat, pair, [typed]))[typed]
            blocks += [_entry(turn, each) for each in found]
        if blocks:
            await turn.say(*blocks)
            return
    await turn.say(Note("Your phrases don't show how to translate that word yet."))


def _entry(turn: Turn, found: WordTranslation) -> Text:
    via = found.pivot and turn.tell(Note("through {language}", language=turn.language(found.pivot)))
    example = "".join(f"\n{clipped(side, SHOWN_CHARACTERS)}" for side in found.example or ())
    return [bold(found.text), f" · {found.uses}×", f" · {via}" if via else "", italic(example)]


async def rules(turn: Turn, _: str) -> None:
    await rules_page(turn, "0")


async def rules_page(turn: Turn, wanted: str) -> None:
    page = number(wanted)
    found, total = await turn.service.rules.page(turn.chat, page * PAGE_SIZE, PAGE_SIZE)
    if not found:
        none = Note("No rules yet. I learn them from your picks, edits and imports.")
        await (rules_page(turn, "0") if page else turn.show(none))
        return
    listed = list(enumerate(found, 1))
    deletes = [turn.button(f"🗑 {place}", "unrule", rule.id, page) for place, rule in listed]
    await turn.show(
        Note("Rules: {count}. A number in braces is copied, and … is translated.", count=total),
        *(_rule(turn, place, rule) for place, rule in listed),
        keyboard=[*grid(deletes, 4), turn.pager("rules", page, -(-total // PAGE_SIZE))],
    )


async def remove_rule(turn: Turn, rule: str, page: str) -> None:
    await turn.require_admin()
    await turn.service.rules.delete(turn.chat, number(rule))
    await turn.acknowledge(Note("Deleted"))
    await rules_page(turn, page)


def _rule(turn: Turn, place: int, rule: ListedRule) -> Text:
    source, target = (clipped(side, SHOWN_CHARACTERS) for side in (rule.source, rule.target))
    if rule.is_rewrite:
        return [f"{place}. {turn.tell(Note('Instead of {words}:', words=source))}\n", bold(target)]
    return [f"{place}. {source}\n", bold(target)]
