"""Inline mode: `@bot text` in any chat lists translations, ranked with the user's own corpus."""

import asyncio
from collections.abc import Sequence

from telegram import (
    InlineQuery,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
)
from telegram.constants import InlineQueryLimit

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Offer
from bot.telegram.delivery.markup import truncate
from bot.telegram.handlers import languages, picks
from bot.telegram.turn import Turn
from bot.text import directions, language_choice

# Telegram sends a query at every keystroke, so the engines are asked only after a pause in typing.
PAUSE_AFTER_SENTENCE_SECONDS = 0.4
PAUSE_MID_SENTENCE_SECONDS = 1.2
SENTENCE_ENDS = tuple(".!?…。！？؟।")
# The list can't be changed later, so slow engines get this much longer than in a chat.
EXTRA_WAIT_SECONDS = 1
MAX_BUTTON_LENGTH = 60


def start_answer(turn: Turn, query: InlineQuery) -> None:
    """Starts to answer the query in the background, and cancels the sender's previous one."""
    if previous := turn.app.inline_answers.get(turn.sender):
        previous.cancel()
    turn.app.inline_answers[turn.sender] = turn.app.background.start(_answer(turn, query))


async def save_pick(turn: Turn, result_id: str) -> None:
    """Stores the result that the user sent as their pick."""
    offer_id, _, place = result_id.partition(":")
    offer = await picks.get_offer(turn, offer_id)
    text = picks.row_at(offer, place).text
    await turn.service.picks.add(turn.chat, turn.user, offer, text)
    picks.count_in_metrics(offer, text)


async def refuse(turn: Turn, query: InlineQuery, reason: Note) -> None:
    """Answers with no results, and with the reason on a button that opens the chat with the bot."""
    label = truncate(turn.localise(reason), MAX_BUTTON_LENGTH)
    await _send_results(query, [], InlineQueryResultsButton(label, start_parameter="inline"))


async def _answer(turn: Turn, query: InlineQuery) -> None:
    text = query.query.strip()
    if not any(character.isalpha() for character in text):
        await _send_results(query, [])
        return
    if _was_cut(query):
        await refuse(turn, query, Note("Too long for inline mode. Send it to me instead."))
        return
    try:
        offer = await _translate_after_pause(turn, text)
    except StarlingError as error:
        await refuse(turn, query, error.note)
    else:
        await _send_results(query, _results(turn, offer))


def _was_cut(query: InlineQuery) -> bool:
    """Whether the query is as long as Telegram allows. It drops the rest without a sign."""
    # Apps may count in UTF-16, where an emoji is two characters, and trim a space at the cut.
    length = len(query.query.encode("utf-16-le", "surrogatepass")) // 2
    return length >= InlineQueryLimit.MAX_QUERY_LENGTH - 1


async def _translate_after_pause(turn: Turn, text: str) -> Offer:
    chat_languages = languages.current(turn)
    if len(chat_languages) < 2:
        raise StarlingError("Choose your languages first")
    if text.endswith(SENTENCE_ENDS):
        await asyncio.sleep(PAUSE_AFTER_SENTENCE_SECONDS)
    else:
        await asyncio.sleep(PAUSE_MID_SENTENCE_SECONDS)
    target, text = language_choice.split_code(text, chat_languages)
    request = directions.requests_for(text, chat_languages, target=target)[0]
    [translation] = await turn.service.translate(
        turn.chat, [request], user=turn.user, sender=turn.sender
    )
    await translation.rank_all(EXTRA_WAIT_SECONDS)
    if not translation.rows:
        raise StarlingError("No engine could translate this")
    return await turn.service.offers.add(
        turn.chat, turn.user, translation.request, translation.shortlist
    )


def _results(turn: Turn, offer: Offer) -> list[InlineQueryResultArticle]:
    results = []
    for place, row in enumerate(offer.rows, 1):
        warnings = [f"⚠️ {turn.localise(problem)}" for problem in row.warnings]
        result = InlineQueryResultArticle(
            id=f"{offer.id}:{place}",
            title=row.text,
            input_message_content=InputTextMessageContent(row.text),
            description="\n".join([row.credit, *warnings]),
        )
        results.append(result)
    return results


async def _send_results(
    query: InlineQuery,
    results: Sequence[InlineQueryResultArticle],
    button: InlineQueryResultsButton | None = None,
) -> None:
    # By default Telegram would show this user's rows to anyone who types the same text.
    await query.answer(results, cache_time=0, is_personal=True, button=button)
