"""The Use and Undo buttons, which add a row to the corpus and take it out again."""

from prometheus_client import Counter

from bot.errors import ExpiredError
from bot.notes import Note
from bot.records import Offer, Row
from bot.telegram.delivery import replies
from bot.telegram.delivery.buttons import parse_number
from bot.telegram.turn import Turn

PICKS = Counter("starling_picks", "Picks, by the place of the chosen row.", ["row"])


async def use(turn: Turn, offer_id: str, place: str) -> None:
    offer = await get_offer(turn, offer_id)
    await save_and_show(turn, offer, row_at(offer, place).text)


async def undo(turn: Turn, offer_id: str, pick_id: str) -> None:
    removed = Note("Removed from your phrases")
    shown_pick = parse_number(pick_id)
    try:
        offer = await get_offer(turn, offer_id)
    except ExpiredError:  # a pick outlives its offer
        await turn.service.picks.remove(turn.chat, shown_pick, turn.user)
        await turn.say_in_place(removed)
        return
    async with replies.locked(turn, offer) as content:
        own_pick = await _pick_to_undo(turn, offer, shown_pick)
        await turn.service.picks.remove(turn.chat, own_pick, turn.user)
        await turn.acknowledge(removed)
        await replies.send_with_picks(turn, content)


async def save_and_show(turn: Turn, offer: Offer, text: str) -> None:
    """Stores `text` as the sender's pick from the offer, and changes the reply to show it."""
    async with replies.locked(turn, offer) as content:
        earlier_picks = await turn.service.picks.for_message(turn.chat, offer)
        pick = await turn.service.picks.add(turn.chat, turn.user, offer, text)
        await turn.acknowledge(Note("Saved"))
        if all(earlier.id != pick.id for earlier in earlier_picks):
            count_in_metrics(offer, text)
        # The reply may have been flipped to the other direction while the tap was on its way.
        if all(shown.request.pair != pick.pair for shown in content.offers):
            content.offers = [offer]
        if turn.in_group:
            content.reply.opened = None
            content.reply.choosers.append((pick.id, turn.sender_name))
        await replies.send_with_picks(turn, content)


async def get_offer(turn: Turn, offer_id: str) -> Offer:
    """Returns the offer that a button names. Raises `ExpiredError` if the chat doesn't have it."""
    return await turn.service.offers.get(turn.chat, parse_number(offer_id))


def row_at(offer: Offer, place: str) -> Row:
    """Returns the row that a button names. Places count from 1."""
    index = parse_number(place) - 1
    if not 0 <= index < len(offer.rows):
        raise ExpiredError
    return offer.rows[index]


def count_in_metrics(offer: Offer, picked_text: str) -> None:
    texts = [row.text for row in offer.rows]
    place = texts.index(picked_text) + 1 if picked_text in texts else "own"
    PICKS.labels(place).inc()


async def _pick_to_undo(turn: Turn, offer: Offer, shown_pick: int) -> int:
    """Returns the id of the sender's own pick, since a group's button names the latest of anyone's.

    If they have none, or the button is out of date, it returns the id on the button.
    """
    picks = await turn.service.picks.for_message(turn.chat, offer)
    if any(pick.id == shown_pick for pick in picks):
        for pick in picks:
            if pick.user == turn.user and pick.pair == offer.request.pair:
                return pick.id
    return shown_pick
