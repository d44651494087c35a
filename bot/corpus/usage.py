"""Characters taken from the engines' monthly budgets."""

from bot.corpus.database import Db


def reserve(db: Db, engine: str, month: str, wanted: int, limit: int) -> int:
    """Takes as many of `wanted` as stay within `limit`, and says how many."""
    row = db.execute(
        "SELECT characters FROM usage WHERE engine = ? AND month = ?", (engine, month)
    ).fetchone()
    taken: int = row[0] if row else 0
    granted = max(0, min(wanted, limit - taken))
    if granted:
        db.execute("REPLACE INTO usage VALUES (?, ?, ?)", (engine, month, taken + granted))
    return granted


def release(db: Db, engine: str, month: str, unused: int) -> None:
    db.execute(
        "UPDATE usage SET characters = max(0, characters - ?) WHERE engine = ? AND month = ?",
        (unused, engine, month),
    )
