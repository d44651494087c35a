"""Finds a member's wording in the rows that the memory and the rules offered to other members.

Such a row doesn't say which phrases it came from. It counts as the member's if it has a fragment
of their phrases that neither an engine nor anyone else wrote.
"""

from collections.abc import Generator, Iterable
from pathlib import Path
from typing import NamedTuple

from bot.memory import fragments
from bot.memory.store import exports
from bot.memory.store import traces as store
from bot.records import Phrase
from bot.storage.connections import connect
from bot.storage.database import Connection
from bot.text.words import normalise_spacing


class Traces(NamedTuple):
    """Where other members' data holds a member's wording."""

    offers: list[int]
    chosen_in: list[Phrase]  # the picks of such a row
    shown_in: list[Phrase]  # the other picks that were offered one, each without those rows


def find(database: Path, chat: int, user: int) -> Generator[Traces, None, None]:
    """Yields the member's traces, if there are any. It may run in a worker process."""
    with connect(database) as db:
        in_offers = {
            offer: set().union(*fragments.of_learned_rows(source, rows).values())
            for offer, source, rows in store.offers_with_learned_rows(db, chat)
        }
        in_picks = [
            (pick, fragments.of_learned_rows(pick.source, pick.shown))
            for pick in store.others_picks_with_learned_rows(db, chat, user)
        ]
        offered: set[str] = set().union(*in_offers.values())
        for _, by_row in in_picks:
            offered.update(*by_row.values())
        theirs = _written_only_by(db, chat, user, offered)

    traces = Traces([offer for offer, found in in_offers.items() if found & theirs], [], [])
    for pick, by_row in in_picks:
        their_rows = {text for text, found in by_row.items() if found & theirs}
        if _is_pick_of(pick, their_rows):
            traces.chosen_in.append(pick)
        elif their_rows:
            pick.shown = tuple(row for row in pick.shown if row.text not in their_rows)
            traces.shown_in.append(pick)
    if any(traces):
        yield traces


def _written_only_by(db: Connection, chat: int, user: int, offered: set[str]) -> set[str]:
    """Returns those of the offered fragments that only the member's phrases have, or once had."""
    if not offered:
        return set()
    removed = store.removed_fragments(db, chat, user)
    theirs = {fragment for fragment in offered if fragments.digest(fragment) in removed}
    for batch in exports.batches(db, chat, store.phrase_ids(db, chat, user, of_member=True)):
        for phrase in batch:
            theirs |= offered & fragments.of_text(phrase.target)
    for batch in exports.batches(db, chat, store.phrase_ids(db, chat, user, of_member=False)):
        if not theirs:
            break
        for phrase in batch:
            learned_rows = [row.text for row in phrase.shown if fragments.is_learned(row)]
            if not _is_pick_of(phrase, learned_rows):
                theirs -= fragments.of_text(phrase.target)
    return theirs


def _is_pick_of(phrase: Phrase, row_texts: Iterable[str]) -> bool:
    return normalise_spacing(phrase.target) in map(normalise_spacing, row_texts)
