"""Lays out the reply to a message: the ranked list, a pick, or a group's short form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.notes import Note
from bot.records import Offer, Pair, Phrase
from bot.telegram.delivery import formatting
from bot.telegram.delivery.buttons import Keyboard, grid
from bot.telegram.delivery.markup import Paragraph, Piece, code, italic, spoiler, truncate
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Turn

MAX_QUOTED_CHARACTERS = 200


@dataclass
class ReplyContent:
    """Everything that the reply to one message shows."""

    reply: Reply
    offers: Sequence[Offer]  # one for each target language
    picks: Sequence[Phrase] = ()
    waiting: Sequence[str] = ()  # the engines that have not answered yet
    footer: Paragraph = field(default_factory=list)

    def latest_pick(self, offer: Offer) -> Phrase | None:
        """Returns the latest pick in the offer's pair of languages, whoever made it."""
        picks = [pick for pick in self.picks if pick.pair == offer.request.pair]
        return max(picks, key=lambda pick: pick.id, default=None)


class View(NamedTuple):
    """The text and the buttons of a reply, before it is divided into messages."""

    paragraphs: Sequence[Paragraph]
    keyboard: Keyboard = ()


def render(turn: Turn, content: ReplyContent) -> View:
    return _group_view(turn, content) if turn.in_group else _private_view(turn, content)


def pair_heading(turn: Turn, pair: Pair) -> str:
    return f"{turn.language_name(pair.source)} → {turn.language_name(pair.target)}"


def styled(reply: Reply, text: str, compared_to: str | None = None) -> list[Piece]:
    """Returns a translation with its message's formatting."""
    if reply.spoiler:
        # There is no telling which words translate the hidden ones, so all are hidden.
        return formatting.hide(text, reply.formatting)
    return formatting.apply(text, reply.formatting, compared_to)


def warning_lines(
    turn: Turn, reply: Reply, text: str, warnings: Sequence[Note] = ()
) -> list[Piece]:
    """Returns a translation's warnings as lines, with one for a strikethrough that it lacks."""
    if phrases := formatting.unmarked_strikethrough(text, reply.formatting):
        words = truncate(" … ".join(phrases), MAX_QUOTED_CHARACTERS)
        struck_out = Note("Struck out in the message, but not marked here: {words}", words=words)
        warnings = [*warnings, struck_out]
    return [note_line(turn, reply, warning, "⚠️ ", italic) for warning in warnings]


def note_line(
    turn: Turn, reply: Reply, note: Note, prefix: str, style: Callable[[str], Piece] = Piece
) -> Piece:
    """Returns a note about a row on a new line. It is hidden if it may quote a spoiler."""
    line = f"\n{prefix}{turn.localise(note)}"
    may_quote = any(isinstance(value, str) for value in note.values.values())
    return spoiler(line) if reply.spoiler and may_quote else style(line)


def _private_view(turn: Turn, content: ReplyContent) -> View:
    """Shows all rows until one is picked, and then only its text, ready to be copied."""
    offer = content.offers[0]
    if pick := content.latest_pick(offer):
        picked = _copyable(turn, content.reply, pick.target)
        return View([picked], [[turn.button(Note("Undo"), "undo", offer.id, pick.id)]])
    paragraphs = [_transcript(content), *_ranked_list(turn, content.reply, offer), content.footer]
    if content.waiting:
        waiting = Note("Still to come: {engines}", engines=", ".join(content.waiting))
        paragraphs.append([italic(f"⏳ {turn.localise(waiting)}")])
    return View(paragraphs, _list_keyboard(turn, offer))


def _copyable(turn: Turn, reply: Reply, text: str) -> Paragraph:
    """Returns the text as code, which a tap copies, unless that would lose a strikethrough."""
    if formatting.has_strikethrough(reply.formatting):
        return [*styled(reply, text), *warning_lines(turn, reply, text)]
    return [code(text), *formatting.link_lines(reply.formatting)]


def _group_view(turn: Turn, content: ReplyContent) -> View:
    """Shows one translation for each language, and all rows for the one that was opened."""
    reply = content.reply
    paragraphs = [_transcript(content)]
    list_keyboard: Keyboard = []
    buttons = []
    for offer in content.offers:
        target = offer.request.pair.target
        pick = content.latest_pick(offer)
        if reply.opened == target:
            if pick:
                paragraphs.append(_signed_pick(turn, reply, pick))
            paragraphs += _ranked_list(turn, reply, offer)
            list_keyboard = _list_keyboard(turn, offer)
            buttons.append(turn.button(Note("Less"), "less", offer.id))
        elif len(content.offers) > 1:
            language = turn.language_name(target)
            paragraphs.append([italic(f"{language}\n"), *_short_form(turn, reply, offer, pick)])
            buttons.append(turn.button(f"{language} ▾", "more", offer.id))
        else:
            paragraphs.append(_short_form(turn, reply, offer, pick))
            buttons.append(turn.button(Note("More"), "more", offer.id))
        if pick:
            buttons.append(turn.button(Note("Undo"), "undo", offer.id, pick.id))
    return View(paragraphs, [*list_keyboard, *grid(buttons, width=3)])


def _transcript(content: ReplyContent) -> Paragraph:
    if not content.reply.spoken:
        return []
    return [italic(f"🎙 {content.offers[0].request.text}")]


def _short_form(turn: Turn, reply: Reply, offer: Offer, pick: Phrase | None) -> Paragraph:
    if pick:
        return _signed_pick(turn, reply, pick)
    first_row = offer.rows[0]
    warnings = warning_lines(turn, reply, first_row.text, first_row.warnings)
    return [*styled(reply, first_row.text), *warnings]


def _signed_pick(turn: Turn, reply: Reply, pick: Phrase) -> Paragraph:
    name = dict(reply.choosers).get(pick.id)
    signature = Note("Chosen by {name}", name=name) if name else Note("Chosen by a member")
    warnings = warning_lines(turn, reply, pick.target)
    return [*styled(reply, pick.target), *warnings, italic(f"\n✓ {turn.localise(signature)}")]


def _ranked_list(turn: Turn, reply: Reply, offer: Offer) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for place, row in enumerate(offer.rows, 1):
        heading = f"{place}. {row.credit}\n"
        if place == 1:
            heading = f"{pair_heading(turn, offer.request.pair)}\n{heading}"
            text = styled(reply, row.text)
        else:
            text = styled(reply, row.text, compared_to=offer.rows[0].text)
        paragraphs.append([heading, *text, *warning_lines(turn, reply, row.text, row.warnings)])
    return paragraphs


def _list_keyboard(turn: Turn, offer: Offer) -> Keyboard:
    use_buttons = [
        turn.button(Note("Use {row}", row=place), "use", offer.id, place)
        for place in range(1, len(offer.rows) + 1)
    ]
    other_buttons = [
        turn.button(Note("Why?"), "why", offer.id),
        turn.button(Note("Edit"), "edit", offer.id),
    ]
    languages = turn.chat.preferences.languages
    if len(languages) == 2 and offer.request.pair.target in languages:
        other_buttons.append(turn.button("⇄", "flip", offer.id))
    return [use_buttons, other_buttons]
