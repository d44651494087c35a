"""/phrases and /stats."""

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram import markup
from bot.telegram.markup import Text
from bot.telegram.turn import Turn, grid, number

PAGE_SIZE = 8
SHOWN_CHARACTERS = 110  # of each side, so that a page is one message
LONGEST_QUERY = 100
_SEARCH = "🔍 "


async def command(turn: Turn, typed: str) -> None:
    if len(typed) > LONGEST_QUERY:
        raise StarlingError("Search for {limit} characters at most.", limit=LONGEST_QUERY)
    await _show(turn, " ".join(typed.split()), 0)


async def page(turn: Turn, before: str) -> None:
    # A button can't hold the query, but the message's first line does.
    first_line = ((turn.message and turn.message.text) or "").partition("\n")[0]
    query = first_line.removeprefix(_SEARCH) if first_line.startswith(_SEARCH) else ""
    await _show(turn, query, number(before))


async def remove(turn: Turn, phrase: str, before: str) -> None:
    owner = None if await turn.is_admin() else turn.user
    await turn.service.picks.remove(turn.chat, number(phrase), owner)
    await turn.acknowledge(Note("Deleted"))
    await page(turn, before)


async def stats(turn: Turn, _: str) -> None:
    summary = await turn.service.corpora.statistics(turn.chat)
    if not summary.phrases:
        await turn.say(Note("No phrases yet."))
        return
    size = Note("Phrases: {phrases}. Picks: {picks}.", phrases=summary.phrases, picks=summary.picks)
    if summary.first_row_share is None:
        await turn.say(size)
        return
    legend = Note(
        "The bars are each engine's share of picks. The line is how often the first row was "
        "used: {percent}% in all.",
        percent=round(100 * summary.first_row_share),
    )
    await turn.app.bot.send_photo(
        turn.chat_id,
        await turn.service.corpora.chart(summary),
        f"{turn.tell(size)}\n{turn.tell(legend)}",
        disable_notification=turn.in_group or None,
        message_thread_id=turn.topic,
    )


async def _show(turn: Turn, query: str, before: int) -> None:
    found = await turn.service.corpora.search(turn.chat, query, before or None, PAGE_SIZE + 1)
    shown = found[:PAGE_SIZE]
    blocks: list[Note | Text] = [_SEARCH + query if query else ""]
    blocks += [
        [f"{place}. {_short(phrase.source)}\n", markup.bold(_short(phrase.target))]
        for place, phrase in enumerate(shown, 1)
    ]
    if not shown:
        blocks.append(Note("No such phrase.") if query or before else Note("No phrases yet."))
    deletes = [
        turn.button(f"🗑 {place}", "unphrase", phrase.id, before)
        for place, phrase in enumerate(shown, 1)
    ]
    moves = [turn.button(Note("« Newest"), "phrases", 0)] if before else []
    if len(found) > PAGE_SIZE:
        moves.append(turn.button(Note("Older »"), "phrases", shown[-1].id))
    await turn.show(*blocks, keyboard=[*grid(deletes, 4), moves])


def _short(text: str) -> str:
    return markup.clipped(text, SHOWN_CHARACTERS)
