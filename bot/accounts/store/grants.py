"""The SQL for who is let in, and for which group members have opted out."""

from typing import Literal

from bot.storage.database import Connection

# "moved" is a group's old id: what still comes from there must not start a blank chat.
Role = Literal["operator", "allowed", "denied", "moved"]


def role(db: Connection, telegram_id: int) -> Role | None:
    row = db.execute("SELECT role FROM grants WHERE id = ?", (telegram_id,)).fetchone()
    return row[0] if row else None


def grant(db: Connection, telegram_id: int, new: Role) -> None:
    db.execute("INSERT OR REPLACE INTO grants VALUES (?, ?)", (telegram_id, new))


def operators(db: Connection) -> set[int]:
    return {row[0] for row in db.execute("SELECT id FROM grants WHERE role = 'operator'")}


def has_opted_out(db: Connection, group: int, user: int) -> bool:
    query = "SELECT 1 FROM opt_outs WHERE telegram_chat = ? AND user = ?"
    return db.execute(query, (group, user)).fetchone() is not None


def opt_out(db: Connection, group: int, user: int) -> None:
    db.execute("INSERT OR IGNORE INTO opt_outs VALUES (?, ?)", (group, user))


def opt_in(db: Connection, group: int, user: int) -> None:
    db.execute("DELETE FROM opt_outs WHERE telegram_chat = ? AND user = ?", (group, user))


def move(db: Connection, old: int, new: int) -> None:
    """Moves a group's access and opt-outs to its new id, and marks the old id as moved."""
    db.execute("UPDATE OR IGNORE grants SET id = ? WHERE id = ?", (new, old))
    grant(db, old, "moved")
    db.execute(
        "UPDATE OR IGNORE opt_outs SET telegram_chat = ? WHERE telegram_chat = ?", (new, old)
    )
