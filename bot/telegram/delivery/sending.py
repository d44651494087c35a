"""Sends, edits and deletes single messages.

Texts go out as plain JSON, with `do_api_request`. Building and parsing python-telegram-bot's
objects for them would add a large share to the CPU time of every translation.
"""

from collections.abc import MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from telegram import Bot, ForceReply
from telegram.error import BadRequest, Forbidden

from bot.telegram.delivery.buttons import Keyboard

# What Telegram's error says when the message to be edited is gone.
_GONE = ("not found", "can't be edited", "message_id_invalid")


class Address(NamedTuple):
    """A Telegram chat, and a topic in it if it is a forum."""

    chat_id: int
    topic: int | None = None


@dataclass(frozen=True, slots=True)
class Destination:
    """Where the bot writes to."""

    bot: Bot
    address: Address
    unwritable: MutableMapping[Address, bool]  # shared by all destinations
    silent: bool  # messages arrive without a notification

    @property
    def is_writable(self) -> bool:
        """False if the bot was muted here, or Telegram refused its latest message."""
        return self.address not in self.unwritable

    def set_writable(self, writable: bool) -> None:
        if writable:
            self.unwritable.pop(self.address, None)
        else:
            self.unwritable[self.address] = True

    async def send(
        self, html: str, keyboard: Keyboard | ForceReply = (), reply_to: int | None = None
    ) -> int:
        """Sends a message, and returns its id."""
        parameters = self._text_parameters(html, keyboard)
        parameters["message_thread_id"] = self.address.topic
        parameters["disable_notification"] = self.silent
        if reply_to:
            parameters["reply_parameters"] = {
                "message_id": reply_to,
                "allow_sending_without_reply": True,
            }
        try:
            message = await self.bot.do_api_request("sendMessage", parameters)
        except (BadRequest, Forbidden):
            self.set_writable(False)
            raise
        self.set_writable(True)
        return int(message["message_id"])

    async def edit(self, message: int, html: str, keyboard: Keyboard = ()) -> bool:
        """Replaces a message's text and buttons. Returns False if the message is gone."""
        parameters = self._text_parameters(html, keyboard)
        parameters["message_id"] = message
        try:
            await self.bot.do_api_request("editMessageText", parameters)
        except BadRequest as error:
            cause = error.message.lower()
            if any(sign in cause for sign in _GONE):
                return False
            if "not modified" not in cause:
                raise
        return True

    async def delete(self, message: int) -> None:
        with suppress(BadRequest):  # it is gone already, or too old for a bot to delete
            await self.bot.delete_message(self.address.chat_id, message)

    async def send_picture(self, picture: bytes, caption: str) -> None:
        await self.bot.send_photo(
            self.address.chat_id,
            picture,
            caption,
            message_thread_id=self.address.topic,
            disable_notification=self.silent,
        )

    async def send_file(self, path: Path) -> None:
        with path.open("rb") as file:
            await self.bot.send_document(
                self.address.chat_id,
                file,
                filename=path.name,
                message_thread_id=self.address.topic,
            )

    def _text_parameters(self, html: str, keyboard: Keyboard | ForceReply) -> dict[str, Any]:
        """Returns the parameters that sending and editing a text have in common."""
        parameters: dict[str, Any] = {
            "chat_id": self.address.chat_id,
            "text": html,
            "parse_mode": "HTML",
            "link_preview_options": {"is_disabled": True},
        }
        if isinstance(keyboard, ForceReply):
            parameters["reply_markup"] = keyboard
        elif rows := [row for row in keyboard if row]:
            parameters["reply_markup"] = {"inline_keyboard": rows}
        return parameters
