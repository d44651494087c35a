"""Keeps each ranked list as it was shown, so that a later tap picks the text that the user saw."""

import time
from collections.abc import Sequence

from bot.errors import ExpiredError, StarlingError
from bot.records import Chat, Offer, Request, Row
from bot.storage.database import Database
from bot.translation import store

EXPIRY_BATCH = 500


class Offers:
    """The ranked lists that the chats were shown in the last week."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self,
        chat: Chat,
        user: int,
        request: Request,
        rows: Sequence[Row],
        message: int | None = None,
    ) -> Offer:
        """Stores rows that are about to be shown. `message` is the Telegram message's id."""
        return await self._database.write(store.add, chat.id, user, message, request, rows)

    async def get(self, chat: Chat, offer_id: int) -> Offer:
        """Returns the offer. Raises `ExpiredError` if it is gone or belongs to another chat."""
        if offer := await self._database.read(store.get, chat.id, offer_id):
            return offer
        raise ExpiredError

    async def latest(self, chat: Chat) -> Offer:
        if offer := await self._database.read(store.latest, chat.id):
            return offer
        raise StarlingError("This chat has no message to answer yet.")

    async def withdraw(self, chat: Chat, message: int) -> None:
        """Deletes the offers for a Telegram message, so that their buttons expire."""
        await self._database.write(store.delete_for_message, chat.id, message)

    async def withdraw_all(self, chat: Chat) -> None:
        await self._database.write(store.delete_for_chat, chat.id)

    async def delete_expired(self) -> None:
        while await self._database.write(store.delete_expired, time.time(), EXPIRY_BATCH):
            pass
