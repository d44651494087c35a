"""The SQL for the characters sent to the engines, and taken from their monthly budgets."""

from collections.abc import Mapping

from bot.storage.database import Connection


def reserve(db: Connection, engine: str, month: str, wanted: int, limit: int) -> int:
    """Takes as many of the wanted characters as stay within the limit, and returns how many."""
    row = db.execute(
        "SELECT characters FROM usage WHERE engine = ? AND month = ?", (engine, month)
    ).fetchone()
    taken: int = row[0] if row else 0
    granted = max(0, min(wanted, limit - taken))
    if granted:
        db.execute(
            """
            INSERT INTO usage (engine, month, characters) VALUES (?, ?, ?)
            ON CONFLICT (engine, month) DO UPDATE SET characters = excluded.characters
            """,
            (engine, month, taken + granted),
        )
    return granted


def release(db: Connection, engine: str, month: str, unused: int) -> None:
    db.execute(
        "UPDATE usage SET characters = max(0, characters - ?) WHERE engine = ? AND month = ?",
        (unused, engine, month),
    )


def sent(db: Connection, month: str) -> dict[tuple[str, str], int]:
    """Returns the characters that were sent in the month, by engine and month."""
    rows = db.execute("SELECT engine, sent FROM usage WHERE month = ?", (month,))
    return {(engine, month): characters for engine, characters in rows}


def add_sent(
    db: Connection, counts: Mapping[tuple[str, str], int], month: str
) -> dict[tuple[str, str], int]:
    """Adds characters that were sent, by engine and month. Returns the totals for `month`."""
    # What was sent without a reservation counts against a budget that is set later in the month.
    db.executemany(
        """
        INSERT INTO usage (engine, month, characters, sent) VALUES (?, ?, ?, ?)
        ON CONFLICT (engine, month) DO UPDATE
        SET sent = sent + excluded.sent, characters = max(characters, sent + excluded.sent)
        """,
        [(*engine_and_month, count, count) for engine_and_month, count in counts.items()],
    )
    return sent(db, month)


def claim_warning(db: Connection, engine: str, month: str, budget: int | None) -> bool:
    """Notes that the operator is warned of this budget. Returns False if they were already."""
    changed = db.execute(
        """
        UPDATE usage SET warned_of_budget = :budget
        WHERE engine = :engine AND month = :month AND warned_of_budget IS NOT :budget
        """,
        {"engine": engine, "month": month, "budget": budget},
    )
    return changed.rowcount > 0
