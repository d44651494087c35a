"""Inline mode: `@bot text` in any chat, ranked and learned in the user's own corpus."""

import asyncio

from telegram import (
    InlineQuery,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
)

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Offer, Row
from bot.telegram import languages, markup, taps
from bot.telegram.turn import Turn
from bot.text import directions

# Telegram sends a query at every keystroke. One that ends like a sentence is probably finished.
FINISHED_SECONDS, UNFINISHED_SECONDS = 0.4, 1.2
SENTENCE_ENDS = tuple(".!?…。！？؟।")
# The list can't be changed later, so slow engines get a little longer than in a chat.
LATE_SECONDS = 1


def query(turn: Turn, typed: InlineQuery) -> None:
    typing = turn.app.typing
    if earlier := typing.get(turn.sender):
        earlier.cancel()
    typing[turn.sender] = task = turn.app.spawn(_answer(turn, typed))
    task.add_done_callback(lambda _: typing.get(turn.sender) is task and typing.pop(turn.sender))


async def chosen(turn: Turn, result_id: str) -> None:
    offer_id, _, place = result_id.partition(":")
    offer = await taps.offered(turn, offer_id)
    text = taps.row_text(offer, place)
    await turn.service.picks.add(turn.chat, turn.user, offer, text)
    taps.count(offer, text)


async def refuse(typed: InlineQuery, why: str) -> None:
    """A button above the empty list, which opens the chat with the bot."""
    button = InlineQueryResultsButton(markup.clipped(why, 60), start_parameter="inline")
    await typed.answer([], cache_time=0, is_personal=True, button=button)


async def _answer(turn: Turn, typed: InlineQuery) -> None:
    text = typed.query.strip()
    if not any(map(str.isalpha, text)):
        await typed.answer([], cache_time=0, is_personal=True)
        return
    if len(chosen := languages.current(turn)) < 2:
        await refuse(typed, turn.tell(Note("Choose your languages first")))
        return
    await asyncio.sleep(FINISHED_SECONDS if text.endswith(SENTENCE_ENDS) else UNFINISHED_SECONDS)
    try:
        requests = directions.requests_for(text, chosen)[:1]
        [translation] = await turn.service.translate(
            turn.chat, requests, user=turn.user, sender=turn.sender
        )
    except StarlingError as error:
        await refuse(typed, turn.tell(error.note))
        return
    await translation.rank_all(LATE_SECONDS)
    if not translation.rows:
        await refuse(typed, turn.tell(Note("No engine could translate this")))
        return
    offer = await turn.service.offers.add(
        turn.chat, turn.user, translation.request, translation.shortlist
    )
    results = [_result(turn, offer, place, row) for place, row in enumerate(offer.rows, 1)]
    # By default Telegram would show this user's rows to anyone who types the same.
    await typed.answer(results, cache_time=0, is_personal=True)


def _result(turn: Turn, offer: Offer, place: int, row: Row) -> InlineQueryResultArticle:
    problems = "".join(f"\n⚠️ {turn.tell(problem)}" for problem in row.problems)
    return InlineQueryResultArticle(
        f"{offer.id}:{place}",
        row.text,
        InputTextMessageContent(row.text),
        description=f"{row.credit}{problems}",
    )
