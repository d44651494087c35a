"""Keeps each user's stored taste in step with their picks."""

from collections.abc import Collection, Mapping

import icu4py
import numpy as np

from bot.corpus import phrases, recall, tastes
from bot.corpus.database import Database, Db
from bot.corpus.tastes import Stored, Whose
from bot.ranking.lessons import Lesson, lesson
from bot.ranking.taste import LASTING_PICKS, LATEST_PICKS, NO_TASTE, Taste
from bot.records import Pair, Phrase

# Raise it when `lesson` changes: what one version added, another can't subtract.
VERSION = f"1 ICU {icu4py.icu_version}"

# The picks that one `rebuild` studies, shared among the users, which keeps it under a second.
REBUILT_PICKS = 2000


def load(db: Db, chat: int, pair: Pair, user: int) -> Taste:
    return _decoded(tastes.get(db, Whose(chat, phrases.direction(pair), user)))


def add(db: Db, chat: int, pick: Phrase) -> None:
    _follow(db, chat, pick, 1)


def remove(db: Db, chat: int, pick: Phrase) -> None:
    _follow(db, chat, pick, -1)


async def rebuild(database: Database, chat: int, pair: Pair) -> None:
    """For every user whose picks came or went without `add` or `remove`."""
    for whose, depth, lessons in await database.scan(_study_stale, chat, phrases.direction(pair)):
        await database.write(_replace, whose, depth, lessons)


def _follow(db: Db, chat: int, pick: Phrase, step: int) -> None:
    whose = Whose(chat, phrases.direction(pick.pair), pick.user)
    stored = tastes.get(db, whose)
    taste = _decoded(stored)
    if step < 0 and pick.id not in taste.picks:
        return
    full = len(taste.picks) == LASTING_PICKS
    depth = LASTING_PICKS if full else len(taste.picks) + step
    picks = tastes.latest_picks(db, whose, depth)
    needed = taste.needs(picks)
    lessons = _lessons(db, chat, needed, {pick.id: lesson(pick)})
    # An erasure under way may have taken picks that are still counted here.
    if (stored and stored.version != VERSION) or not needed <= lessons.keys():
        _replace(db, whose, depth, lessons)
    else:
        _save(db, whose, taste.moved(picks, lessons))


def _study_stale(db: Db, chat: int, direction: str) -> list[tuple[Whose, int, dict[int, Lesson]]]:
    stale = {}
    for whose in tastes.everyone(db, chat, direction):
        picks = tastes.latest_picks(db, whose, LASTING_PICKS)
        if picks != _decoded(tastes.get(db, whose)).picks.tolist():
            stale[whose] = picks
    depth = LASTING_PICKS
    while depth > LATEST_PICKS and sum(len(p[:depth]) for p in stale.values()) > REBUILT_PICKS:
        depth = max(depth // 2, LATEST_PICKS)
    return [(who, depth, _lessons(db, chat, picks[:depth], {})) for who, picks in stale.items()]


def _replace(db: Db, whose: Whose, depth: int, known: Mapping[int, Lesson]) -> None:
    # Read again: the user may have picked or undone since the lessons were worked out.
    picks = tastes.latest_picks(db, whose, depth)
    _save(db, whose, NO_TASTE.moved(picks, _lessons(db, whose.chat, picks, known)))


def _lessons(
    db: Db, chat: int, picks: Collection[int], known: Mapping[int, Lesson]
) -> dict[int, Lesson]:
    missing = recall.by_id(db, chat, [pick for pick in picks if pick not in known])
    return {**known, **{pick.id: lesson(pick) for pick in missing}}


def _save(db: Db, whose: Whose, taste: Taste) -> None:
    if not len(taste.picks):
        tastes.delete(db, whose)
        return
    blobs = [taste.picks.tobytes(), taste.registers.tobytes()]
    blobs += [tally.tobytes() for tally in taste.tallies]
    tastes.put(db, whose, Stored(VERSION, taste.leaning, taste.changed, *blobs))


def _decoded(stored: Stored | None) -> Taste:
    if not stored:
        return NO_TASTE
    tallies = (stored.lasting, stored.recent, stored.latest)
    return Taste(
        np.frombuffer(stored.picks, np.int64),
        np.frombuffer(stored.registers, np.int8),
        [np.frombuffer(tally, np.int32).reshape(3, -1) for tally in tallies],
        stored.leaning,
        bool(stored.changed),
    )
