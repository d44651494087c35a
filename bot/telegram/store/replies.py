"""Keeps what the bot replied to each message, so that a tap or an edit can change the reply."""

import json
import time
from dataclasses import dataclass, field

from bot.records import Chat
from bot.storage.database import Connection, Database
from bot.telegram.delivery.markup import Piece
from bot.translation.store import KEPT_SECONDS

EXPIRY_BATCH = 500


@dataclass
class Reply:
    """The bot's answer to one message. It is stored as JSON, under these field names."""

    message: int  # the id of the message that it answers
    user: int  # that message's sender
    digest: int = 0  # of that message's content, as Telegram reports edits that change nothing
    command: int | None = None  # the id of the /tr message that asked for it
    target: str | None = None  # the language that /tr asked for
    wording_for: int | None = None  # an offer's id, if the message is a user's wording for it
    formatting: list[Piece] = field(default_factory=list)  # the message's code and links
    spoken: bool = False  # the message is a voice or video note
    spoiler: bool = False  # the message has hidden text
    parts: list[int] = field(default_factory=list)  # the ids of the bot's messages, in order
    offers: list[int] = field(default_factory=list)  # an offer's id for each target language
    opened: str | None = None  # in a group, the target language whose rows are all shown
    choosers: list[tuple[int, str]] = field(default_factory=list)  # a pick's id, who made it


class ReplyStore:
    """The replies of the last week, by chat and by the message that they answer."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, chat: Chat, message: int) -> Reply | None:
        query = "SELECT state FROM replies WHERE chat = ? AND message = ?"
        row = await self._database.read(lambda db: db.execute(query, (chat.id, message)).fetchone())
        return _from_json(*row) if row else None

    async def save(self, chat: Chat, reply: Reply) -> None:
        """Adds or replaces the reply. Does nothing if the chat has been erased meanwhile."""
        change = """
            INSERT INTO replies (chat, message, user, created, state)
            SELECT id, ?, ?, ?, ? FROM chats WHERE id = ?
            ON CONFLICT (chat, message) DO UPDATE SET state = excluded.state
        """
        values = (reply.message, reply.user, time.time(), _to_json(reply), chat.id)
        await self._database.write(lambda db: db.execute(change, values).rowcount)

    async def erase_member(self, chat: Chat, user: int) -> None:
        """Deletes the replies to a member's messages, and the names shown beside picks."""

        def erase(db: Connection) -> None:
            db.execute("DELETE FROM replies WHERE chat = ? AND user = ?", (chat.id, user))
            # Names are stored without user ids, so all go. A pick can be shown without one.
            db.execute(
                """
                UPDATE replies SET state = json_set(state, '$.choosers', json('[]'))
                WHERE chat = ? AND json_array_length(state, '$.choosers')
                """,
                (chat.id,),
            )

        await self._database.write(erase)

    async def delete_all(self, chat: Chat) -> None:
        change = "DELETE FROM replies WHERE chat = ?"
        await self._database.write(lambda db: db.execute(change, (chat.id,)).rowcount)

    async def delete_expired(self) -> None:
        while await self._database.write(_delete_expired_batch):
            pass


def _delete_expired_batch(db: Connection) -> int:
    return db.execute(
        """
        DELETE FROM replies WHERE created < ?
        AND id IN (SELECT id FROM replies ORDER BY id LIMIT ?)
        """,
        (time.time() - KEPT_SECONDS, EXPIRY_BATCH),
    ).rowcount


def _to_json(reply: Reply) -> str:
    state = dict(vars(reply))
    state["marks"] = state.pop("formatting")  # its name in existing databases
    return json.dumps(state)


def _from_json(stored: str) -> Reply:
    state = json.loads(stored)
    formatting = [Piece(*piece) for piece in state.pop("marks")]
    return Reply(**state, formatting=formatting)
