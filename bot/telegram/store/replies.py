"""Where the bot's replies and prompts stand in Telegram, so that it can change them later."""

import json
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.storage.database import Connection
from bot.translation.store import KEPT_SECONDS


@dataclass
class Reply:
    message: int  # the one that it answers
    user: int  # that message's sender
    digest: int = 0  # of that message's text: Telegram reports edits that change nothing
    command: int | None = None  # the /tr message that asked for it
    target: str | None = None  # the language that this asked for
    wording_for: int | None = None  # an offer, if the message is the user's wording for it
    marks: list[list[str]] = field(default_factory=list)  # text, opening tags, closing tags
    spoken: bool = False
    spoiler: bool = False
    parts: list[int] = field(default_factory=list)  # our messages, in order
    offers: list[int] = field(default_factory=list)  # one for each target language
    opened: str | None = None  # in a group, the target language whose rows are all shown
    choosers: list[tuple[int, str]] = field(default_factory=list)  # phrase and member's name


class Prompt(NamedTuple):
    message: int
    user: int
    offer: int
    created: float


def get(db: Connection, chat: int, message: int) -> Reply | None:
    query = "SELECT state FROM replies WHERE chat = ? AND message = ?"
    row = db.execute(query, (chat, message)).fetchone()
    return Reply(**json.loads(row[0])) if row else None


def save(db: Connection, chat: int, reply: Reply) -> None:
    db.execute(
        """
        INSERT INTO replies (chat, message, user, created, state)
        SELECT id, ?, ?, ?, ? FROM chats WHERE id = ?
        ON CONFLICT (chat, message) DO UPDATE SET state = excluded.state
        """,
        (reply.message, reply.user, time.time(), json.dumps(vars(reply)), chat),
    )


def forget_member(db: Connection, chat: int, user: int) -> None:
    db.execute("DELETE FROM replies WHERE chat = ? AND user = ?", (chat, user))
    db.execute("DELETE FROM prompts WHERE chat = ? AND user = ?", (chat, user))
    # Names are kept only to be shown beside a choice, and the view does without them.
    db.execute(
        """
        UPDATE replies SET state = json_set(state, '$.choosers', json('[]'))
        WHERE chat = ? AND json_array_length(state, '$.choosers')
        """,
        (chat,),
    )


def forget_messages(db: Connection, chat: int) -> None:
    """For a group that became a supergroup, where message ids start again."""
    for table in ("replies", "prompts"):
        db.execute(f"DELETE FROM {table} WHERE chat = ?", (chat,))


def add_prompt(db: Connection, chat: int, prompt: Prompt) -> None:
    db.execute("INSERT OR REPLACE INTO prompts VALUES (?, ?, ?, ?, ?)", (chat, *prompt))


def prompts(db: Connection, chat: int, user: int) -> list[Prompt]:
    query = "SELECT message, user, offer, created FROM prompts WHERE chat = ? AND user = ?"
    return [Prompt(*row) for row in db.execute(query, (chat, user))]


def remove_prompt(db: Connection, chat: int, message: int) -> None:
    db.execute("DELETE FROM prompts WHERE chat = ? AND message = ?", (chat, message))


def expire(db: Connection, now: float, limit: int) -> int:
    db.execute("DELETE FROM prompts WHERE created < ?", (now - KEPT_SECONDS,))
    return db.execute(
        """
        DELETE FROM replies WHERE created < ?
        AND id IN (SELECT id FROM replies ORDER BY id LIMIT ?)
        """,
        (now - KEPT_SECONDS, limit),
    ).rowcount
