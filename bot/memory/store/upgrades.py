"""The SQL that lists the corpora still to be learned from after an upgrade."""

from bot.storage.database import Connection


def pending(db: Connection) -> list[tuple[int, str]]:
    """Returns the chat and the direction of each such corpus."""
    return db.execute("SELECT chat, direction FROM upgraded_corpora").fetchall()


def finish(db: Connection, chat: int, direction: str) -> None:
    db.execute("DELETE FROM upgraded_corpora WHERE chat = ? AND direction = ?", (chat, direction))
