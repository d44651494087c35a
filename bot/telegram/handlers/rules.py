"""/rules lists and deletes the rules that were learned from the chat's phrases."""

import math

from bot.notes import Note, PluralNote
from bot.service import ListedRule
from bot.telegram import permissions
from bot.telegram.delivery.buttons import grid, page_buttons, parse_number
from bot.telegram.delivery.markup import Paragraph, bold, truncate
from bot.telegram.turn import Turn

PAGE_SIZE = 8
MAX_SIDE_LENGTH = 110  # so that a page fits in one message


async def command(turn: Turn, _: str) -> None:
    await show_page(turn, "0")


async def show_page(turn: Turn, page_number: str) -> None:
    """Shows that page, or the first if that one no longer exists."""
    page = parse_number(page_number)
    rules, total = await turn.service.rules.page(turn.chat, page * PAGE_SIZE, PAGE_SIZE)
    if not rules and page > 0:
        await show_page(turn, "0")
        return
    if not rules:
        await turn.say_in_place(
            Note("No rules yet. I learn them from your picks, edits and imports.")
        )
        return
    heading = PluralNote(
        "{count} rule. A number in braces is copied, and … is translated.",
        "{count} rules. A number in braces is copied, and … is translated.",
        count=total,
    )
    paragraphs = []
    delete_buttons = []
    for place, rule in enumerate(rules, 1):
        paragraphs.append(_describe(turn, place, rule))
        delete_buttons.append(turn.button(f"🗑 {place}", "unrule", rule.id, page))
    pages = math.ceil(total / PAGE_SIZE)
    keyboard = [*grid(delete_buttons, width=4), page_buttons("rules", page, pages)]
    await turn.say_in_place(heading, *paragraphs, keyboard=keyboard)


async def delete(turn: Turn, rule_id: str, page_number: str) -> None:
    await permissions.require_admin(turn)
    await turn.service.rules.delete(turn.chat, parse_number(rule_id))
    await turn.acknowledge(Note("Deleted"))
    await show_page(turn, page_number)


def _describe(turn: Turn, place: int, rule: ListedRule) -> Paragraph:
    source = truncate(rule.source, MAX_SIDE_LENGTH)
    if rule.is_rewrite:
        source = turn.localise(Note("Instead of {words}:", words=source))
    return [f"{place}. {source}\n", bold(truncate(rule.target, MAX_SIDE_LENGTH))]
