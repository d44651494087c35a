"""Sends, edits and deletes single messages."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from telegram import Bot, ForceReply, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.constants import ParseMode
from telegram.error import BadRequest

from bot.telegram.delivery.buttons import Keyboard

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
# What Telegram's error says when the message to be edited is gone.
_GONE = ("not found", "can't be edited", "message_id_invalid")


@dataclass(frozen=True, slots=True)
class Destination:
    """The Telegram chat that the bot writes to, and the topic if the chat is a forum."""

    bot: Bot
    chat_id: int
    topic: int | None
    silent: bool  # messages arrive without a notification

    async def send(
        self, html: str, keyboard: Keyboard | ForceReply = (), reply_to: int | None = None
    ) -> int:
        """Sends a message, and returns its id."""
        quote = ReplyParameters(reply_to, allow_sending_without_reply=True) if reply_to else None
        message = await self.bot.send_message(
            self.chat_id,
            html,
            parse_mode=ParseMode.HTML,
            link_preview_options=_NO_PREVIEW,
            reply_markup=keyboard if isinstance(keyboard, ForceReply) else _markup(keyboard),
            reply_parameters=quote,
            message_thread_id=self.topic,
            disable_notification=self.silent,
        )
        return message.id

    async def edit(self, message: int, html: str, keyboard: Keyboard = ()) -> bool:
        """Replaces a message's text and buttons. Returns False if the message is gone."""
        try:
            await self.bot.edit_message_text(
                html,
                self.chat_id,
                message,
                parse_mode=ParseMode.HTML,
                link_preview_options=_NO_PREVIEW,
                reply_markup=_markup(keyboard),
            )
        except BadRequest as error:
            cause = error.message.lower()
            if any(sign in cause for sign in _GONE):
                return False
            if "not modified" not in cause:
                raise
        return True

    async def delete(self, message: int) -> None:
        with suppress(BadRequest):  # it is gone already, or too old for a bot to delete
            await self.bot.delete_message(self.chat_id, message)

    async def send_picture(self, picture: bytes, caption: str) -> None:
        await self.bot.send_photo(
            self.chat_id,
            picture,
            caption,
            message_thread_id=self.topic,
            disable_notification=self.silent,
        )

    async def send_file(self, path: Path) -> None:
        with path.open("rb") as file:
            await self.bot.send_document(
                self.chat_id, file, filename=path.name, message_thread_id=self.topic
            )


def _markup(keyboard: Keyboard) -> InlineKeyboardMarkup | None:
    rows = [row for row in keyboard if row]
    return InlineKeyboardMarkup(rows) if rows else None
