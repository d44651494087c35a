"""Keeps each user's stored taste in step with their picks."""

from collections.abc import Collection, Mapping

from bot.memory.store import phrases
from bot.ranking.taste import store
from bot.ranking.taste.model import LATEST_PICKS, LONG_TERM_PICKS, NO_TASTE
from bot.ranking.taste.observations import Observation, observe
from bot.ranking.taste.store import Owner
from bot.records import Phrase
from bot.storage.database import Connection, Database

# The picks that one `relearn` reads, shared among the users. This keeps it under a second.
MAX_RELEARNED_PICKS = 2000

_Observations = Mapping[int, Observation]  # by the pick's id


def learn(db: Connection, chat: int, pick: Phrase) -> None:
    """Adds a pick that was just stored to its user's taste."""
    _update(db, chat, pick, +1)


def unlearn(db: Connection, chat: int, phrase: Phrase) -> None:
    """Subtracts a pick that was just removed from its user's taste."""
    _update(db, chat, phrase, -1)


async def relearn(database: Database, chat: int, direction: str, effort: float) -> None:
    """Rebuilds the taste of each user whose picks were imported or erased. It is always quick."""
    for owner, limit, observations in await database.scan(_observe_changed, chat, direction):
        await database.write(_rebuild, owner, limit, observations)


def _update(db: Connection, chat: int, pick: Phrase, change_in_picks: int) -> None:
    owner = Owner.of(chat, pick.pair, pick.user)
    taste = store.load(db, owner)
    if change_in_picks < 0 and pick.id not in taste.picks:
        return
    is_full = len(taste.picks) == LONG_TERM_PICKS
    limit = LONG_TERM_PICKS if is_full else len(taste.picks) + change_in_picks
    picks = store.latest_picks(db, owner, limit)
    needed = taste.differing_picks(picks)
    observations = _observe(db, chat, needed, known={pick.id: observe(pick)})
    # An erasure under way may have deleted picks that the taste still counts.
    if store.is_outdated(db, owner) or not needed <= observations.keys():
        _rebuild(db, owner, limit, observations)
    else:
        store.save(db, owner, taste.moved_to(picks, observations))


def _observe_changed(
    db: Connection, chat: int, direction: str
) -> list[tuple[Owner, int, _Observations]]:
    """Returns each owner whose taste is behind, how many picks it gets, and their observations."""
    changed = {}
    for owner in store.owners(db, chat, direction):
        picks = store.latest_picks(db, owner, LONG_TERM_PICKS)
        if picks != store.load(db, owner).picks.tolist():
            changed[owner] = picks
    limit = LONG_TERM_PICKS
    while limit > LATEST_PICKS:
        if sum(len(picks[:limit]) for picks in changed.values()) <= MAX_RELEARNED_PICKS:
            break
        limit = max(limit // 2, LATEST_PICKS)
    return [
        (owner, limit, _observe(db, chat, picks[:limit], known={}))
        for owner, picks in changed.items()
    ]


def _rebuild(db: Connection, owner: Owner, limit: int, known: _Observations) -> None:
    """Replaces the owner's taste with that of their latest `limit` picks."""
    # The picks are read again, since the user may have picked or undone in the meantime.
    picks = store.latest_picks(db, owner, limit)
    store.save(db, owner, NO_TASTE.moved_to(picks, _observe(db, owner.chat, picks, known)))


def _observe(
    db: Connection, chat: int, picks: Collection[int], known: _Observations
) -> _Observations:
    """Returns the known observations, and those of the other picks that are still stored."""
    missing = phrases.get_many(db, chat, [pick for pick in picks if pick not in known])
    return {**known, **{pick.id: observe(pick) for pick in missing}}
