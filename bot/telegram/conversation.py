"""A message in, a ranked reply out, and one edit when the slow engines have answered."""

from collections.abc import Sequence

from telegram import Message

from bot.errors import FairUseError
from bot.notes import Note
from bot.records import Offer
from bot.service import Translation
from bot.telegram import languages, learned, marks, replying, views
from bot.telegram.markup import Text
from bot.telegram.store import replies
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Turn
from bot.telegram.views import Board
from bot.text import directions
from bot.text.spans import without_protected
from bot.text.words import words


async def answer(
    turn: Turn, message: Message, text: str, target: str | None = None, command: int | None = None
) -> None:
    """Translates `text`, which is `message` or a part of it. `command` is the /tr that asked."""
    edited = bool(turn.message and turn.message.edit_date)
    earlier = None
    if edited or turn.resumed:
        earlier = await turn.database.read(replies.get, turn.chat.id, message.id)
    if earlier and edited and not command:
        target, command = earlier.target, earlier.command
    # Another /tr for the same message gets a reply of its own.
    earlier = earlier if earlier and earlier.command == command else None
    verbatim, styles = marks.read(message, text)
    reply = Reply(
        message.id,
        turn.author(message),
        replying.digest(text, target, styles),
        command=command,
        target=target,
        marks=[list(style) for style in styles],
        spoken=bool(message.voice or message.video_note),
        spoiler=marks.has_spoiler(message),
    )
    # Telegram reports even a reaction as an edit. It must not bring in a message that was
    # never for translation, or has been erased.
    if earlier.digest == reply.digest if earlier else edited:
        return

    quiet = turn.in_group and not command
    translations: list[Translation] = []
    if any(map(str.isalpha, without_protected(text, verbatim))):
        chosen = await languages.of_chat(turn, fallback=target, quiet=quiet)
        if not chosen:
            return
        requests = directions.requests_for(text, chosen, target=target, verbatim=verbatim)
        try:
            translations = await turn.service.translate(
                turn.chat, requests, user=turn.user, sender=turn.sender
            )
        except FairUseError:
            if quiet and not turn.app.first_time("fair use", turn.chat.id, turn.sender):
                return
            raise

    async with turn.app.lock(turn.chat.id, message.id):
        if earlier:
            # An old button must not store the old text.
            await turn.service.offers.withdraw(turn.chat, message.id)
            stored = await turn.database.read(replies.get, turn.chat.id, message.id)
            reply.parts = (stored or earlier).parts
        await _deliver(turn, reply, translations, quiet or not text)


async def board_for(turn: Turn, reply: Reply, translations: Sequence[Translation]) -> Board:
    shown = [
        await turn.service.offers.add(
            turn.chat, reply.user, translation.request, translation.shortlist, reply.message
        )
        for translation in translations
    ]
    waiting = list(dict.fromkeys(name for t in translations for name in t.waiting))
    return Board(reply, shown, waiting=waiting, footer=await learned.footer(turn, shown[0].request))


def follow_up(turn: Turn, board: Board, translations: Sequence[Translation]) -> None:
    if board.waiting:
        turn.app.spawn(_add_late_answers(turn, board, translations))


def excuse(turn: Turn, translation: Translation) -> Text:
    """Why there is no row, and what to do."""
    pair = views.heading(turn, translation.request.pair)
    lines = [turn.tell(Note("No engine could translate this ({pair}).", pair=pair))]
    lines += [turn.tell(a.failure) for a in translation.failures if a.failure]
    lines.append(turn.tell(Note("See /engines, or choose other languages with /lang.")))
    return ["\n".join(lines)]


async def _deliver(turn: Turn, reply: Reply, translations: list[Translation], quiet: bool) -> None:
    useful = [t for t in translations if t.rows and not (quiet and _unchanged(t))]
    if useful:
        board = await board_for(turn, reply, useful)
        await replying.present(turn, board)
        follow_up(turn, board, useful)
        return
    blocks: list[Text] = []
    if failed := [translation for translation in translations if not translation.rows]:
        reply.digest = 0  # so that the same text is tried again
        if not quiet or turn.app.first_time("failed", turn.chat.id):
            blocks = [excuse(turn, failed[0])]
    elif not quiet:
        blocks = [[turn.tell(Note("There are no words to translate in that."))]]
    # Stored even with nothing to say, so that an edit of the message is translated.
    await replying.place(turn, reply, blocks)


async def _add_late_answers(turn: Turn, early: Board, translations: Sequence[Translation]) -> None:
    for translation in translations:
        await translation.rank_all()
    async with turn.app.lock(turn.chat.id, early.reply.message):
        reply = await turn.database.read(replies.get, turn.chat.id, early.reply.message)
        if not reply or reply.offers != [offer.id for offer in early.offers]:
            return
        if await turn.service.picks.for_message(turn.chat, early.offers[0]):
            return
        board = await board_for(turn, reply, translations)
        if turn.in_group and not reply.opened and _firsts(board.offers) == _firsts(early.offers):
            # Nothing in sight has changed, and edits count against a group's flood limit.
            reply.offers = [offer.id for offer in board.offers]
            await turn.database.write(replies.save, turn.chat.id, reply)
        else:
            await replying.present(turn, board, revive=False)


def _unchanged(translation: Translation) -> bool:
    return words(translation.rows[0].text.casefold()) == words(translation.request.text.casefold())


def _firsts(shown: Sequence[Offer]) -> list[object]:
    return [(offer.rows[0].text, offer.rows[0].problems) for offer in shown]
