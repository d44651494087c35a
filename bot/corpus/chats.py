"""Chats and their preferences."""

import json
from dataclasses import asdict, replace
from typing import Any

from bot.corpus.database import Db
from bot.records import Chat, Preferences


def find(db: Db, name: str) -> Chat | None:
    row = db.execute("SELECT id, title, preferences FROM chats WHERE name = ?", (name,)).fetchone()
    if row is None:
        return None
    stored = {k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(row[2]).items()}
    return Chat(row[0], name, row[1], Preferences(**stored))  # type: ignore[arg-type]


def ensure(db: Db, name: str, title: str = "") -> Chat:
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


def change(db: Db, name: str, /, **changes: Any) -> Chat:
    chat = ensure(db, name)
    preferences = replace(chat.preferences, **changes)
    db.execute(
        "UPDATE chats SET preferences = ? WHERE id = ?", (json.dumps(asdict(preferences)), chat.id)
    )
    return replace(chat, preferences=preferences)


def rename(db: Db, old: str, new: str) -> None:
    """Gives a chat its new Telegram id. A chat of that name gives way unless it has phrases."""
    if find(db, old):
        db.execute(
            """
            DELETE FROM chats WHERE name = ?
            AND NOT EXISTS (SELECT 1 FROM stored_phrases WHERE chat = chats.id)
            """,
            (new,),
        )
        db.execute("UPDATE OR IGNORE chats SET name = ? WHERE name = ?", (new, old))
