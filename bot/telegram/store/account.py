"""Remembers which bot the database serves, since each bot numbers updates and messages anew."""

from bot.storage.database import Connection, Database


async def switch_to(database: Database, bot_id: int) -> bool:
    """Makes the database this bot's. Returns whether it was another's.

    If so, whatever is stored under the other bot's ids is deleted. Phrases and preferences stay.
    """
    stored = await database.read(lambda db: db.execute("SELECT id FROM bot_account").fetchone())
    if stored == (bot_id,):
        return False

    def switch(db: Connection) -> None:
        if stored:
            for table in ("bot_account", "updates", "replies", "prompts"):
                db.execute(f"DELETE FROM {table}")
            # A pick replaces an earlier one whose offer is for the same message id.
            db.execute("DELETE FROM offers WHERE message IS NOT NULL")
        db.execute("INSERT INTO bot_account VALUES (?)", (bot_id,))

    await database.write_durably(switch)
    return stored is not None
