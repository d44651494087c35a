"""/phrases lists, searches and deletes the phrases in the chat's corpus, newest first."""

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram import permissions
from bot.telegram.delivery.buttons import grid, parse_number
from bot.telegram.delivery.markup import Paragraph, bold, truncate
from bot.telegram.turn import Turn

PAGE_SIZE = 8
MAX_SIDE_LENGTH = 110  # so that a page fits in one message
MAX_QUERY_LENGTH = 100
# A button's data can't hold the query, so it is read back from the line that starts with this.
QUERY_PREFIX = "🔍 "


async def command(turn: Turn, query: str) -> None:
    if len(query) > MAX_QUERY_LENGTH:
        raise StarlingError("Search for {limit} characters at most.", limit=MAX_QUERY_LENGTH)
    await _show(turn, " ".join(query.split()), before_id=0)


async def show_page(turn: Turn, before_id: str) -> None:
    """Shows the phrases that are older than the one with that id, or the newest for "0"."""
    tapped_text = turn.message.text if turn.message else None
    first_line, _, _ = (tapped_text or "").partition("\n")
    query = first_line.removeprefix(QUERY_PREFIX) if first_line.startswith(QUERY_PREFIX) else ""
    await _show(turn, query, parse_number(before_id))


async def delete(turn: Turn, phrase_id: str, before_id: str) -> None:
    """Deletes a phrase. Only an admin may delete someone else's."""
    required_owner = None if await permissions.is_admin(turn, turn.chat_id) else turn.user
    await turn.service.picks.remove(turn.chat, parse_number(phrase_id), required_owner)
    await turn.acknowledge(Note("Deleted"))
    await show_page(turn, before_id)


async def _show(turn: Turn, query: str, before_id: int) -> None:
    # One more than a page shows whether there is another page.
    found = await turn.service.corpora.search(turn.chat, query, before_id or None, PAGE_SIZE + 1)
    phrases = found[:PAGE_SIZE]

    paragraphs: list[Note | Paragraph] = [QUERY_PREFIX + query] if query else []
    delete_buttons = []
    for place, phrase in enumerate(phrases, 1):
        source = truncate(phrase.source, MAX_SIDE_LENGTH)
        target = truncate(phrase.target, MAX_SIDE_LENGTH)
        paragraphs.append([f"{place}. {source}\n", bold(target)])
        delete_buttons.append(turn.button(f"🗑 {place}", "unphrase", phrase.id, before_id))
    if not phrases:
        is_narrowed = query or before_id
        paragraphs.append(Note("No such phrase.") if is_narrowed else Note("No phrases yet."))

    navigation = []
    if before_id:
        navigation.append(turn.button(Note("« Newest"), "phrases", 0))
    if len(found) > PAGE_SIZE:
        navigation.append(turn.button(Note("Older »"), "phrases", phrases[-1].id))
    await turn.say_in_place(*paragraphs, keyboard=[*grid(delete_buttons, width=4), navigation])
