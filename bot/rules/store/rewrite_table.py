"""The SQL for rewrites.

The table `rewrites` has a row for each n-gram that a user has ever replaced, and `edits` has that
n-gram's outcome in each pick since. The row's `new` is set while the replacement is the usual one.
"""

import json
from collections.abc import Mapping

from bot.rules.rewrites import Outcome, Replacement
from bot.rules.store import deletions, keys
from bot.rules.store.keys import Scope
from bot.rules.store.rule_table import RuleSummary
from bot.storage.database import Connection

MAX_REPLACEMENTS_PER_MESSAGE = 300

_IN_SCOPE = "chat = ? AND direction = ? AND user = ? AND formality = ?"
_NO_LIMIT = -1


def replacements(db: Connection, scope: Scope) -> dict[str, str]:
    """Returns the new words for the old ones, for the rewrites that were made most often."""
    rows = db.execute(
        f"""
        SELECT old, new FROM rewrites WHERE {_IN_SCOPE} AND new IS NOT NULL
        ORDER BY made DESC, old DESC LIMIT ?
        """,
        (*scope, MAX_REPLACEMENTS_PER_MESSAGE),
    )
    return dict(rows)


def add_outcomes(db: Connection, scope: Scope, pick: int, outcomes: Mapping[str, Outcome]) -> None:
    """Stores a pick's outcomes for the n-grams that the user has replaced, now or before.

    Their rewrites are outdated until `set_replacement` is called.
    """
    replaced = [old for old, new in outcomes.items() if new not in (old, None)]
    db.executemany(
        "INSERT OR IGNORE INTO rewrites (chat, direction, user, formality, old) VALUES (?,?,?,?,?)",
        [(*scope, old) for old in replaced],
    )
    tracked = db.execute(
        f"""
        SELECT id, old FROM rewrites
        WHERE {_IN_SCOPE} AND old IN (SELECT value FROM json_each(?))
        """,
        (*scope, json.dumps(list(outcomes))),
    ).fetchall()
    db.executemany(
        "INSERT OR IGNORE INTO edits VALUES (?, ?, ?)",
        [(rewrite_id, pick, outcomes[old]) for rewrite_id, old in tracked],
    )
    db.executemany(
        "UPDATE rewrites SET made = NULL WHERE id = ?",
        [(rewrite_id,) for rewrite_id, _ in tracked],
    )


def outdated(db: Connection, chat: int, limit: int | None) -> list[tuple[int, str]]:
    """Returns the id and the old words of each rewrite whose outcomes have changed."""
    return db.execute(
        """
        SELECT id, old FROM rewrites INDEXED BY rewrites_to_count
        WHERE chat = ? AND made IS NULL LIMIT ?
        """,
        (chat, _NO_LIMIT if limit is None else limit),
    ).fetchall()


def latest_outcomes(db: Connection, rewrite_id: int, limit: int) -> list[Outcome]:
    query = "SELECT new FROM edits WHERE rewrite = ? ORDER BY phrase DESC LIMIT ?"
    return [new for (new,) in db.execute(query, (rewrite_id, limit))]


def set_replacement(
    db: Connection, chat: int, rewrite_id: int, replacement: Replacement | None, outcome_count: int
) -> None:
    """Stores a rewrite's usual replacement. One that a user has deleted stays switched off."""
    new, times_made = replacement or (None, 0)
    if new is not None and deletions.contains(db, chat, _digest(db, rewrite_id, new)):
        new = None
    db.execute(
        "UPDATE rewrites SET new = ?, made = ?, chances = ? WHERE id = ?",
        (new, times_made, outcome_count, rewrite_id),
    )


def summaries(db: Connection, chat: int) -> list[RuleSummary]:
    """Returns the chat's rewrites that are in force, those made most often first."""
    rows = db.execute(
        """
        SELECT id, direction, old, new, made, chances FROM rewrites
        WHERE chat = ? AND new IS NOT NULL ORDER BY made DESC, id DESC
        """,
        (chat,),
    )
    return [RuleSummary(*row) for row in rows]


def delete(db: Connection, chat: int, rewrite_id: int) -> bool:
    """Switches a rewrite off, and keeps it off. Returns whether it was in force in this chat."""
    query = "SELECT new FROM rewrites WHERE chat = ? AND id = ? AND new IS NOT NULL"
    row = db.execute(query, (chat, rewrite_id)).fetchone()
    if row is None:
        return False
    (new,) = row
    edits = db.execute("SELECT phrase FROM edits WHERE rewrite = ? AND new = ?", (rewrite_id, new))
    deletions.add(db, chat, _digest(db, rewrite_id, new), [phrase for (phrase,) in edits])
    db.execute("UPDATE rewrites SET new = NULL WHERE id = ?", (rewrite_id,))
    return True


def _digest(db: Connection, rewrite_id: int, new: str) -> int:
    query = "SELECT chat, direction, user, formality, old FROM rewrites WHERE id = ?"
    *scope, old = db.execute(query, (rewrite_id,)).fetchone()
    return keys.rewrite_digest(Scope(*scope), old, new)
