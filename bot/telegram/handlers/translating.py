"""Translates a message and replies with the ranked rows. Slow engines' rows follow in one edit."""

from collections.abc import Sequence

from telegram import Message

from bot.errors import FairUseError, StarlingError
from bot.notes import Note
from bot.records import Request
from bot.service import Translation
from bot.telegram.delivery import formatting, rendering, replies
from bot.telegram.delivery.rendering import ReplyContent, View
from bot.telegram.handlers import languages, lexicon, picks, voice
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Turn
from bot.text import directions
from bot.text.spans import without_protected
from bot.text.words import words


async def translate(
    turn: Turn, message: Message, text: str, target: str | None = None, command: int | None = None
) -> None:
    """Translates `text`, which is all or a part of `message`, and sends or updates the reply.

    `command` is the id of the /tr message that asked for it, and `target` the language it named.
    """
    earlier = None
    if turn.edited or turn.resumed:
        earlier = await turn.app.replies.get(turn.chat, message.id)
    if earlier and turn.edited and not command:
        target = earlier.target
        command = earlier.command
    if earlier and earlier.command != command:
        earlier = None  # each /tr for the same message gets a reply of its own

    # Telegram reports even a reaction as an edit. That must neither repeat a reply, nor bring in
    # a message that was never meant for translation or has been erased.
    if turn.edited and not earlier:
        return
    reply = _new_reply(turn, message, text, target, command)
    if earlier and earlier.digest == reply.digest:
        return

    quiet = turn.in_group and not command
    translations = await _ask_engines(turn, reply, message, text, quiet)
    if translations is None:
        return
    async with turn.app.reply_lock(turn.chat, message.id):
        if earlier:
            await turn.service.offers.withdraw(turn.chat, message.id)  # the old buttons expire
            # A tap may have changed the earlier reply while the engines worked.
            current = await turn.app.replies.get(turn.chat, message.id) or earlier
            reply.parts += current.parts
        await _send_reply(turn, reply, translations, quiet=quiet or not text)


async def flip(turn: Turn, offer_id: str) -> None:
    """The ⇄ button: translates the message in the other direction."""
    offer = await picks.get_offer(turn, offer_id)
    if offer.user != turn.user:
        raise StarlingError("Only the message's sender can change its direction.")
    await turn.acknowledge()
    request = directions.flipped(offer.request, turn.chat.preferences.languages)
    [translation] = await _translate_charging_once(turn, [request])
    if not translation.rows:
        await turn.say(_failure_text(turn, translation))
        return
    async with replies.locked(turn, offer) as old_content:
        content = await _store_offers(turn, old_content.reply, [translation])
        if content.reply.opened:
            content.reply.opened = request.pair.target
        await replies.send_with_picks(turn, content)
    if content.waiting:
        turn.app.background.start(_add_late_answers(turn, content, [translation]))


def _new_reply(
    turn: Turn, message: Message, text: str, target: str | None, command: int | None
) -> Reply:
    styled_parts = formatting.styled_parts(message, text)
    return Reply(
        message.id,
        turn.author_of(message),
        replies.digest(text, target, styled_parts),
        command=command,
        target=target,
        formatting=styled_parts,
        spoken=voice.recording_in(message) is not None,
        spoiler=formatting.has_spoiler(message),
    )


async def _ask_engines(
    turn: Turn, reply: Reply, message: Message, text: str, quiet: bool
) -> list[Translation] | None:
    """Returns a translation for each target language, or an empty list if there are no words.

    Returns None if the message is to get no reply: the chat has no languages yet, or the sender
    is over their limit and has been told. If `quiet`, such notices are not repeated.
    """
    verbatim = formatting.verbatim_parts(message, text)
    if not any(character.isalpha() for character in without_protected(text, verbatim)):
        return []
    if reply.target:
        await languages.store_default(turn)
        chat_languages = languages.current(turn)
    else:
        chat_languages = await languages.get_or_ask(turn, quiet=quiet)
    if not chat_languages:
        return None
    requests = directions.requests_for(
        text, chat_languages, target=reply.target, verbatim=verbatim, split_mixed=turn.in_group
    )
    try:
        async with replies.placeholder_if_unwritable(turn, reply):
            return await _translate_charging_once(turn, requests)
    except FairUseError:
        if quiet and not turn.app.throttle.allow("fair use", turn.chat.id, turn.sender):
            return None
        raise


async def _translate_charging_once(turn: Turn, requests: Sequence[Request]) -> list[Translation]:
    """Translates, and charges fair use unless this is a retry, which the engines' cache answers."""
    sender = None if turn.charged else turn.sender
    turn.charged = True
    return await turn.service.translate(turn.chat, requests, user=turn.user, sender=sender)


async def _send_reply(
    turn: Turn, reply: Reply, translations: list[Translation], quiet: bool
) -> None:
    """Sends the rows, or why there are none. If `quiet`, it leaves out what helps nobody."""
    useful = [translation for translation in translations if translation.rows]
    if quiet:
        useful = [translation for translation in useful if not _equals_source(translation)]
    if useful:
        content = await _store_offers(turn, reply, useful)
        await replies.send(turn, content)
        if content.waiting:
            turn.app.background.start(_add_late_answers(turn, content, useful))
        return

    notice = ""
    if failed := [translation for translation in translations if not translation.rows]:
        reply.digest = 0  # so that the same text is tried again
        if not quiet or turn.app.throttle.allow("engines failed", turn.chat.id):
            notice = _failure_text(turn, failed[0])
    elif not quiet:
        notice = turn.localise(Note("There are no words to translate in that."))
    # An empty reply sends nothing but is stored, so that an edit of the message is translated.
    await replies.send_view(turn, reply, View([[notice]]))


async def _store_offers(
    turn: Turn, reply: Reply, translations: Sequence[Translation]
) -> ReplyContent:
    """Stores each translation's rows as an offer, and returns the content that shows them."""
    offers = []
    waiting: list[str] = []
    for translation in translations:
        offer = await turn.service.offers.add(
            turn.chat, reply.user, translation.request, translation.shortlist, reply.message
        )
        offers.append(offer)
        waiting += [engine for engine in translation.waiting if engine not in waiting]
    footer = await lexicon.footer(turn, offers[0].request)
    return ReplyContent(reply, offers, waiting=waiting, footer=footer)


async def _add_late_answers(
    turn: Turn, early: ReplyContent, translations: Sequence[Translation]
) -> None:
    """Waits for the slow engines and updates the reply, unless it was replaced or picked from."""
    for translation in translations:
        await translation.rank_all()
    async with turn.app.reply_lock(turn.chat, early.reply.message):
        reply = await turn.app.replies.get(turn.chat, early.reply.message)
        if not reply or reply.offers != [offer.id for offer in early.offers]:
            return
        if await turn.service.picks.for_message(turn.chat, early.offers[0]):
            return
        content = await _store_offers(turn, reply, translations)
        if turn.in_group and not reply.opened and _first_rows(content) == _first_rows(early):
            # Nothing visible has changed, and an edit would count against the group's flood limit.
            reply.offers = [offer.id for offer in content.offers]
            await turn.app.replies.save(turn.chat, reply)
        else:
            await replies.send(turn, content, resend_deleted=False)


def _failure_text(turn: Turn, translation: Translation) -> str:
    """Returns why each engine gave no translation, and what the user can do."""
    pair = rendering.pair_heading(turn, translation.request.pair)
    notes = [
        Note("No engine could translate this ({pair}).", pair=pair),
        *(answer.failure for answer in translation.failures if answer.failure),
        Note("See /engines, or choose other languages with /lang."),
    ]
    return "\n".join(map(turn.localise, notes))


def _equals_source(translation: Translation) -> bool:
    """Whether the first row has the same words as the message."""
    return words(translation.rows[0].text.casefold()) == words(translation.request.text.casefold())


def _first_rows(content: ReplyContent) -> list[tuple[str, tuple[Note, ...]]]:
    """Returns what a group's short form shows: each first row's text and warnings."""
    return [(offer.rows[0].text, offer.rows[0].warnings) for offer in content.offers]
