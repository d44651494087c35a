"""The SQL for the characters taken from the engines' monthly budgets."""

from bot.storage.database import Connection


def reserve(db: Connection, engine: str, month: str, wanted: int, limit: int) -> int:
    """Takes as many of the wanted characters as stay within the limit, and returns how many."""
    row = db.execute(
        "SELECT characters FROM usage WHERE engine = ? AND month = ?", (engine, month)
    ).fetchone()
    taken: int = row[0] if row else 0
    granted = max(0, min(wanted, limit - taken))
    if granted:
        db.execute("REPLACE INTO usage VALUES (?, ?, ?)", (engine, month, taken + granted))
    return granted


def release(db: Connection, engine: str, month: str, unused: int) -> None:
    db.execute(
        "UPDATE usage SET characters = max(0, characters - ?) WHERE engine = ? AND month = ?",
        (unused, engine, month),
    )
