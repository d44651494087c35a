"""The SQL for tastes. Each is one row of hashes and counts, and holds no text."""

from typing import NamedTuple

import icu4py
import numpy as np

from bot.memory.store.phrases import direction_key
from bot.ranking.taste.model import NO_TASTE, Taste
from bot.records import Pair
from bot.storage.database import Connection

# Raise the number when `observations.observe` changes: what one version added, another can't
# subtract. Each taste is then rebuilt at its user's next pick.
VERSION = f"2 ICU {icu4py.icu_version}"

_OF_OWNER = "chat = ? AND direction = ? AND user = ?"


class Owner(NamedTuple):
    """Whose taste it is: one user's, in one chat and one direction."""

    chat: int
    direction: str
    user: int

    @classmethod
    def of(cls, chat: int, pair: Pair, user: int) -> "Owner":
        return cls(chat, direction_key(pair), user)


def load(db: Connection, owner: Owner) -> Taste:
    found = db.execute(
        f"""
        SELECT leaning, changed, picks, registers, lasting, recent, latest
        FROM tastes WHERE {_OF_OWNER}
        """,
        owner,
    ).fetchone()
    if not found:
        return NO_TASTE
    formality, has_changed, picks, pick_formalities, *tallies = found
    return Taste(
        np.frombuffer(picks, np.int64),
        np.frombuffer(pick_formalities, np.int8),
        [np.frombuffer(tally, np.int32).reshape(3, -1) for tally in tallies],
        formality,
        bool(has_changed),
    )


def save(db: Connection, owner: Owner, taste: Taste) -> None:
    """Stores the taste, or deletes it if it has no picks left."""
    if not taste.has_picks:
        db.execute(f"DELETE FROM tastes WHERE {_OF_OWNER}", owner)
        return
    blobs = [taste.picks.tobytes(), taste.pick_formalities.tobytes()]
    blobs += [tally.tobytes() for tally in taste.tallies]
    db.execute(
        "REPLACE INTO tastes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*owner, VERSION, taste.formality, taste.has_changed, *blobs),
    )


def is_outdated(db: Connection, owner: Owner) -> bool:
    """Whether the stored taste was worked out by another version of the code."""
    query = f"SELECT 1 FROM tastes WHERE {_OF_OWNER} AND version != ?"
    return db.execute(query, (*owner, VERSION)).fetchone() is not None


def owners(db: Connection, chat: int, direction: str) -> list[Owner]:
    """Returns everyone who has picks or a taste in the chat and direction."""
    users = db.execute(
        """
        SELECT DISTINCT user FROM stored_phrases INDEXED BY picks_of_user
        WHERE chat = :chat AND direction = :direction AND origin != 'import'
        UNION SELECT user FROM tastes WHERE chat = :chat AND direction = :direction
        """,
        {"chat": chat, "direction": direction},
    )
    return [Owner(chat, direction, user) for (user,) in users]


def latest_picks(db: Connection, owner: Owner, limit: int) -> list[int]:
    """Returns the phrase ids of the owner's latest picks, newest first."""
    found = db.execute(
        f"SELECT id FROM phrases WHERE {_OF_OWNER} AND origin != 'import' ORDER BY id DESC LIMIT ?",
        (*owner, limit),
    )
    return [pick for (pick,) in found]
