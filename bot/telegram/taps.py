"""The buttons under a translation."""

from prometheus_client import Counter

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Offer
from bot.telegram import conversation, replying, views
from bot.telegram.markup import Text, italic, spoiler
from bot.telegram.turn import Turn, number
from bot.text import directions

PICKS = Counter("starling_picks", "Picks, by the place of the chosen row.", ["row"])


async def offered(turn: Turn, offer_id: str) -> Offer:
    return await turn.service.offers.get(turn.chat, number(offer_id))


def row_text(offer: Offer, place: str) -> str:
    if not 1 <= number(place) <= len(offer.rows):
        raise ExpiredError
    return offer.rows[int(place) - 1].text


async def use(turn: Turn, offer_id: str, place: str) -> None:
    offer = await offered(turn, offer_id)
    await choose(turn, offer, row_text(offer, place))


async def choose(turn: Turn, offer: Offer, text: str) -> None:
    async with replying.changing(turn, offer) as board:
        known = {pick.id for pick in await turn.service.picks.for_message(turn.chat, offer)}
        pick = await turn.service.picks.add(turn.chat, turn.user, offer, text)
        await turn.acknowledge(Note("Saved"))
        if pick.id not in known:
            count(offer, text)
        # The tap may have crossed an edit that flipped the direction.
        if all(shown.request.pair != pick.pair for shown in board.offers):
            board.offers = [offer]
        if turn.in_group:
            board.reply.opened = None
            board.reply.choosers.append((pick.id, turn.name))


def count(offer: Offer, text: str) -> None:
    texts = [row.text for row in offer.rows]
    PICKS.labels(texts.index(text) + 1 if text in texts else "own").inc()


async def undo(turn: Turn, offer_id: str, phrase_id: str) -> None:
    removed, phrase = Note("Removed from your phrases"), number(phrase_id)
    try:
        offer = await offered(turn, offer_id)
    except ExpiredError:  # a pick outlives its list
        await turn.service.picks.remove(turn.chat, phrase, turn.user)
        await turn.show(removed)
        return
    async with replying.changing(turn, offer):
        # In a group the button is for the latest pick, but each member undoes their own.
        made = await turn.service.picks.for_message(turn.chat, offer)
        own = [p.id for p in made if (p.user, p.pair) == (turn.user, offer.request.pair)]
        wanted = own[0] if own and phrase in {pick.id for pick in made} else phrase
        await turn.service.picks.remove(turn.chat, wanted, turn.user)
        await turn.acknowledge(removed)


async def more(turn: Turn, offer_id: str) -> None:
    offer = await offered(turn, offer_id)
    async with replying.changing(turn, offer) as board:
        await turn.acknowledge()
        board.reply.opened = offer.request.pair.target


async def less(turn: Turn, offer_id: str) -> None:
    async with replying.changing(turn, await offered(turn, offer_id)) as board:
        await turn.acknowledge()
        board.reply.opened = None


async def flip(turn: Turn, offer_id: str) -> None:
    offer = await offered(turn, offer_id)
    if offer.user != turn.user:
        raise StarlingError("Only the message's sender can change its direction.")
    await turn.acknowledge()
    request = directions.flipped(offer.request, turn.chat.preferences.languages)
    [translation] = await turn.service.translate(
        turn.chat, [request], user=turn.user, sender=turn.sender
    )
    if not translation.rows:
        await turn.say(conversation.excuse(turn, translation))
        return
    async with replying.changing(turn, offer) as board:
        flipped = await conversation.board_for(turn, board.reply, [translation])
        board.offers, board.waiting, board.footer = flipped.offers, flipped.waiting, flipped.footer
        board.reply.opened = board.reply.opened and request.pair.target
    conversation.follow_up(turn, board, [translation])


async def why(turn: Turn, offer_id: str) -> None:
    offer = await offered(turn, offer_id)
    await turn.require_consent(offer.user)
    await turn.acknowledge()
    # In the background, or the next tap would wait for the back-translations.
    turn.app.spawn(_explain(turn, offer))


async def close(turn: Turn) -> None:
    if turn.message:
        await turn.delete(turn.message.id)


async def _explain(turn: Turn, offer: Offer) -> None:
    try:
        backs = await turn.service.back_translate(turn.chat, offer, sender=turn.sender)
    except StarlingError as error:
        await turn.warn(error.note)
        return
    style = spoiler if (await replying.holding(turn, offer)).spoiler else italic
    blocks: list[Text] = [
        [
            f"{place}. {row.credit}",
            *views.warnings(turn, row),
            *(f"\n• {turn.tell(reason)}" for reason in row.reasons),
            style(f"\n↩ {back}" if back else ""),
        ]
        for place, (row, back) in enumerate(zip(offer.rows, backs, strict=True), 1)
    ]
    source = turn.language(offer.request.pair.source)
    legend = (
        Note("↩ is the row translated back into {language}.", language=source)
        if any(backs)
        else Note("No engine could translate these back into {language}.", language=source)
    )
    await turn.say(*blocks, legend, keyboard=[[turn.button(Note("Close"), "close")]])
