"""The SQL for chats and their preferences."""

import json
from dataclasses import asdict, replace
from typing import Any

from bot.records import Chat, Preferences
from bot.storage.database import Connection


def find(db: Connection, name: str) -> Chat | None:
    row = db.execute("SELECT id, title, preferences FROM chats WHERE name = ?", (name,)).fetchone()
    if row is None:
        return None
    chat_id, title, preferences = row
    fields: dict[str, Any] = {
        field: tuple(value) if isinstance(value, list) else value
        for field, value in json.loads(preferences).items()
    }
    return Chat(chat_id, name, title, Preferences(**fields))


def ensure(db: Connection, name: str, title: str = "") -> Chat:
    """Returns the chat of that name, after creating it or setting its title."""
    db.execute(
        """
        INSERT INTO chats (name, title) VALUES (?, ?)
        ON CONFLICT (name) DO UPDATE SET title = excluded.title WHERE excluded.title != ''
        """,
        (name, title),
    )
    chat = find(db, name)
    assert chat is not None
    return chat


def change(db: Connection, name: str, /, **changes: Any) -> Chat:
    """Sets the given fields of the chat's preferences, and returns the changed chat."""
    chat = ensure(db, name)
    preferences = replace(chat.preferences, **changes)
    db.execute(
        "UPDATE chats SET preferences = ? WHERE id = ?", (json.dumps(asdict(preferences)), chat.id)
    )
    return replace(chat, preferences=preferences)


def rename(db: Connection, old: str, new: str) -> None:
    """Gives a chat its new Telegram id. A chat with that id is replaced if it is empty."""
    if find(db, old):
        db.execute(
            """
            DELETE FROM chats WHERE name = ?
            AND NOT EXISTS (SELECT 1 FROM stored_phrases WHERE chat = chats.id)
            """,
            (new,),
        )
        db.execute("UPDATE OR IGNORE chats SET name = ? WHERE name = ?", (new, old))
