"""What a reply looks like: the starred list, a pick, and a group's short form."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.notes import Note
from bot.records import Offer, Pair, Phrase, Row
from bot.telegram import marks
from bot.telegram.markup import Piece, Text, code, italic, spoiler
from bot.telegram.store.replies import Reply
from bot.telegram.turn import Keyboard, Turn, grid

View = tuple[list[Text], Keyboard]


@dataclass
class Board:
    """All that one reply shows."""

    reply: Reply
    offers: Sequence[Offer]
    picks: Sequence[Phrase] = ()
    waiting: Sequence[str] = ()
    footer: Text = field(default_factory=list)

    @property
    def marks(self) -> list[Piece]:
        return [Piece(*mark) for mark in self.reply.marks]

    def styled(self, text: str, unlike: str | None = None) -> list[Piece]:
        # There is no telling which words translate the hidden ones, so all are hidden.
        return [spoiler(text)] if self.reply.spoiler else marks.apply(text, self.marks, unlike)

    def pick(self, offer: Offer) -> Phrase | None:
        """The latest."""
        made = (pick for pick in self.picks if pick.pair == offer.request.pair)
        return max(made, key=lambda pick: pick.id, default=None)


def view(turn: Turn, board: Board) -> View:
    return _in_group(turn, board) if turn.in_group else _in_private(turn, board)


def heading(turn: Turn, pair: Pair) -> str:
    return f"{turn.language(pair.source)} → {turn.language(pair.target)}"


def warnings(turn: Turn, row: Row) -> list[Piece]:
    return [italic(f"\n⚠️ {turn.tell(problem)}") for problem in row.problems]


def _in_private(turn: Turn, board: Board) -> View:
    offer = board.offers[0]
    if pick := board.pick(offer):
        chosen = [code(pick.target), *marks.links(board.marks)]
        return [chosen], [[turn.button(Note("Undo"), "undo", offer.id, pick.id)]]
    blocks = [_transcript(board), *_list(turn, board, offer), board.footer]
    if board.waiting:
        still = Note("Still to come: {engines}", engines=", ".join(board.waiting))
        blocks.append([italic(f"⏳ {turn.tell(still)}")])
    return blocks, _choices(turn, offer)


def _in_group(turn: Turn, board: Board) -> View:
    several = len(board.offers) > 1
    blocks, buttons = [_transcript(board)], []
    keyboard: Keyboard = []
    for offer in board.offers:
        target, pick = offer.request.pair.target, board.pick(offer)
        if board.reply.opened == target:
            blocks += [_chosen(turn, board, pick)] if pick else []
            blocks += _list(turn, board, offer)
            keyboard = _choices(turn, offer)
            buttons.append(turn.button(Note("Less"), "less", offer.id))
        else:
            label = [italic(f"{turn.language(target)}\n")] if several else []
            first = board.styled(offer.rows[0].text) + warnings(turn, offer.rows[0])
            blocks.append(label + (_chosen(turn, board, pick) if pick else first))
            more = f"{turn.language(target)} ▾" if several else Note("More")
            buttons.append(turn.button(more, "more", offer.id))
        if pick:
            buttons.append(turn.button(Note("Undo"), "undo", offer.id, pick.id))
    return blocks, [*keyboard, *grid(buttons, 3)]


def _transcript(board: Board) -> Text:
    return [italic(f"🎙 {board.offers[0].request.text}")] if board.reply.spoken else []


def _chosen(turn: Turn, board: Board, pick: Phrase) -> list[Piece]:
    name = dict(board.reply.choosers).get(pick.id)
    whose = Note("Chosen by {name}", name=name) if name else Note("Chosen by a member")
    return [*board.styled(pick.target), italic(f"\n✓ {turn.tell(whose)}")]


def _list(turn: Turn, board: Board, offer: Offer) -> list[Text]:
    return [
        [
            f"{heading(turn, offer.request.pair)}\n" if place == 1 else "",
            f"{place}. {row.credit}\n",
            *board.styled(row.text, unlike=offer.rows[0].text if place > 1 else None),
            *warnings(turn, row),
        ]
        for place, row in enumerate(offer.rows, 1)
    ]


def _choices(turn: Turn, offer: Offer) -> Keyboard:
    places = range(1, len(offer.rows) + 1)
    uses = [turn.button(Note("Use {row}", row=place), "use", offer.id, place) for place in places]
    others = [
        turn.button(Note("Why?"), "why", offer.id),
        turn.button(Note("Edit"), "edit", offer.id),
    ]
    chosen = turn.chat.preferences.languages
    if len(chosen) == 2 and offer.request.pair.target in chosen:
        others.append(turn.button("⇄", "flip", offer.id))
    return [uses, others]
