"""The Why? button, which gives each row's reasons and translates the row back.

A button under it asks a language model how the rows differ.
"""

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Offer
from bot.telegram import permissions
from bot.telegram.delivery import rendering, replies
from bot.telegram.delivery.markup import Paragraph, Piece, italic, spoiler
from bot.telegram.handlers import picks
from bot.telegram.turn import Turn


async def explain(turn: Turn, offer_id: str) -> None:
    offer = await picks.get_offer(turn, offer_id)
    await permissions.require_consent(turn, offer.user)
    await turn.acknowledge()
    # Otherwise the next tap would wait for the back-translations.
    turn.app.background.start(_send_explanation(turn, offer))


async def explain_differences(turn: Turn, offer_id: str) -> None:
    offer = await picks.get_offer(turn, offer_id)
    await permissions.require_consent(turn, offer.user)
    await turn.acknowledge()
    turn.app.background.start(_send_opinion(turn, offer))


async def close(turn: Turn) -> None:
    """Deletes the explanation."""
    if turn.message:
        await turn.destination.delete(turn.message.id)


async def _send_explanation(turn: Turn, offer: Offer) -> None:
    try:
        reply = await replies.for_offer(turn, offer)
        back_translations = await turn.service.explanations.back_translate(
            turn.chat, offer, sender=turn.sender
        )
    except StarlingError as error:
        await turn.show_error(error.note)
        return
    paragraphs: list[Paragraph] = []
    rows = zip(offer.rows, back_translations, strict=True)
    for place, (row, back_translation) in enumerate(rows, 1):
        lines = [Piece(f"{place}. {row.credit}")]
        lines += rendering.warning_lines(turn, reply, row.text, row.warnings)
        lines += [rendering.note_line(turn, reply, reason, "• ") for reason in row.reasons]
        if back_translation:
            lines += [Piece("\n↩ "), *rendering.styled(reply, back_translation.text)]
            if back_translation.caveat:
                lines.append(Piece(f"\n{turn.localise(back_translation.caveat)}"))
        lines += [rendering.note_line(turn, reply, figure, "", italic) for figure in row.figures]
        paragraphs.append(lines)

    source = turn.language_name(offer.request.pair.source)
    if any(back_translations):
        legend = Note("↩ is the row translated back into {language}.", language=source)
    else:
        legend = Note("No engine could translate these back into {language}.", language=source)
    keyboard = [[turn.button(Note("Close"), "close")]]
    if turn.service.explanations.can_explain_differences(turn.chat, offer):
        keyboard.insert(0, [turn.button(Note("How do they differ?"), "differences", offer.id)])
    await turn.say(*paragraphs, legend, keyboard=keyboard)


async def _send_opinion(turn: Turn, offer: Offer) -> None:
    try:
        reply = await replies.for_offer(turn, offer)
        opinion = await turn.service.explanations.explain_differences(
            turn.chat, offer, turn.locale, sender=turn.sender
        )
    except StarlingError as error:
        await turn.show_error(error.note)
        return
    await turn.say(
        [italic(turn.localise(opinion.caveat))],
        [spoiler(opinion.text) if reply.spoiler else opinion.text],
        keyboard=[[turn.button(Note("Close"), "close")]],
    )
