"""One user's message or tap, and the ways to answer it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from telegram import CallbackQuery, ChatMemberAdministrator, ChatMemberOwner, Message
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import OWNER, Chat
from bot.service import Service
from bot.storage.database import Database
from bot.telegram import locales, markup
from bot.telegram.app import App
from bot.text import languages

Json = dict[str, Any]
Button = dict[str, str]
Keyboard = Sequence[Sequence[Button]]


@dataclass
class Turn:
    app: App
    chat: Chat
    chat_id: int
    sender: int  # a person, or the group or channel in whose name they write
    name: str = ""
    language_code: str | None = None
    message: Message | None = None  # the user's, or the bot's own that was tapped
    query: CallbackQuery | None = None
    opted_out: bool = False
    resumed: bool = False  # after a restart, so it may be half done
    acknowledged: bool = False

    @property
    def database(self) -> Database:
        return self.service.database

    @property
    def service(self) -> Service:
        return self.app.service

    @property
    def in_group(self) -> bool:
        return self.chat_id < 0

    @property
    def user(self) -> int:
        """The sender as the corpus knows them."""
        return OWNER if self.sender == self.chat_id else self.sender

    @property
    def is_operator(self) -> bool:
        return self.sender in self.app.service.access.operators

    @property
    def locale(self) -> str:
        return locales.spoken(self.language_code or next(iter(self.chat.preferences.languages), ""))

    @property
    def topic(self) -> int | None:
        # Plain reply chains have a thread id too, which Telegram won't take back.
        message = self.message
        return message.message_thread_id if message and message.is_topic_message else None

    @property
    def quoted(self) -> Message | None:
        """What the user replied to, but not a topic's start, which all its messages quote."""
        quoted = self.message.reply_to_message if self.message else None
        return None if quoted and quoted.forum_topic_created else quoted

    def author(self, message: Message) -> int:
        """Whose text the message is, as the corpus knows them."""
        writer = message.sender_chat or message.from_user
        return writer.id if self.in_group and writer and writer.id != self.chat_id else OWNER

    async def require_consent(self, author: int) -> None:
        """Before a group member's text goes to the engines at someone else's wish."""
        asked = self.chat_id, author or self.chat_id
        if author != self.user and await self.service.access.has_opted_out(*asked):
            raise StarlingError("That member has opted out of translation.")

    def tell(self, note: Note | str) -> str:
        return note if isinstance(note, str) else locales.render(note, self.locale)

    def language(self, tag: str) -> str:
        return languages.name(tag, self.locale)

    def button(self, label: Note | str, action: str, *values: object) -> Button:
        data = ":".join(map(str, (action, *values)))
        return {"text": self.tell(label), "callback_data": data}

    def pager(self, action: str, page: int, pages: int) -> list[Button]:
        moves = {"«": page - 1, "»": page + 1}
        return [self.button(sign, action, to) for sign, to in moves.items() if 0 <= to < pages]

    async def change(self, **preferences: Any) -> None:
        await self.require_admin()
        self.chat = await self.service.chats.change(self.chat, **preferences)

    async def is_admin(self, group: int | None = None) -> bool:
        """Asks Telegram each time, so that a demotion counts at once."""
        group = group or self.chat_id
        return self.sender == group or await self._as_admin(group) is not None

    async def keep_anonymous(self) -> None:
        """An anonymous admin writes as the group but taps as a person, who must not be named."""
        if (admin := await self._as_admin(self.chat_id)) and admin.is_anonymous:
            self.sender, self.name = self.chat_id, self.chat.title

    async def require_admin(self) -> None:
        if not await self.is_admin():
            raise StarlingError("Only the group's admins can do that.")

    async def say(self, *blocks: Note | markup.Text, keyboard: Keyboard = ()) -> None:
        """Answers in new messages."""
        quoted = self.message.id if self.message and self.in_group else None
        *first, last = self._messages(blocks)
        for html in first:
            await self.send(html, quoted=quoted)
        await self.send(last, keyboard, quoted)

    async def show(self, *blocks: Note | markup.Text, keyboard: Keyboard = ()) -> None:
        """Answers a tap by changing the tapped message, and a command in a new one."""
        parts = self._messages(blocks)
        tapped = self.message if self.query and len(parts) == 1 else None
        if not (tapped and await self.edit(tapped.id, parts[0], keyboard)):
            await self.say(*blocks, keyboard=keyboard)

    async def warn(self, note: Note) -> None:
        if self.query and not self.acknowledged:
            await self.acknowledge(note, alert=True)
        else:
            await self.say(note)

    async def acknowledge(self, note: Note | None = None, *, alert: bool = False) -> None:
        """Stops a tapped button's spinner."""
        if self.query and not self.acknowledged:
            self.acknowledged = True
            text = markup.clipped(self.tell(note), 190) if note else None
            with suppress(TelegramError):  # too late is no harm
                await self.query.answer(text, show_alert=alert or None)

    async def send(
        self, html: str, keyboard: Keyboard | Json = (), quoted: int | None = None
    ) -> int:
        fields = self._content(html, keyboard) | {
            "disable_notification": self.in_group or None,
            "message_thread_id": self.topic,
        }
        if quoted:
            fields["reply_parameters"] = {"message_id": quoted, "allow_sending_without_reply": True}
        return int((await self.app.bot.call("sendMessage", fields))["message_id"])

    async def edit(self, message: int, html: str, keyboard: Keyboard = ()) -> bool:
        """False if the message is gone."""
        fields = self._content(html, keyboard) | {"message_id": message}
        try:
            await self.app.bot.call("editMessageText", fields)
        except BadRequest as error:
            cause = error.message.lower()
            if "not found" in cause or "can't be edited" in cause or "message_id_invalid" in cause:
                return False
            if "not modified" not in cause:
                raise
        return True

    async def delete(self, message: int) -> None:
        with suppress(BadRequest):  # already gone, or older than Telegram lets a bot delete
            await self.app.bot.delete_message(self.chat_id, message)

    async def _as_admin(self, group: int) -> ChatMemberAdministrator | ChatMemberOwner | None:
        try:
            member = await self.app.bot.get_chat_member(group, self.sender)
        except (BadRequest, Forbidden):
            return None
        return member if isinstance(member, ChatMemberAdministrator | ChatMemberOwner) else None

    def _content(self, html: str, keyboard: Keyboard | Json) -> Json:
        if not isinstance(keyboard, dict):
            keyboard = {"inline_keyboard": rows} if (rows := list(filter(None, keyboard))) else {}
        return {
            "chat_id": self.chat_id,
            "text": html,
            "parse_mode": "HTML",
            "link_preview_options": {"is_disabled": True},
            "reply_markup": keyboard or None,
        }

    def _messages(self, blocks: Iterable[Note | markup.Text]) -> list[str]:
        return markup.messages(
            *([self.tell(block)] if isinstance(block, Note | str) else block for block in blocks)
        )


def number(text: str) -> int:
    """A client can send any data for a button, so none is trusted."""
    if not (text.isascii() and text.isdigit() and len(text) < 18):
        raise ExpiredError
    return int(text)


def grid(buttons: Sequence[Button], width: int) -> list[list[Button]]:
    return [list(buttons[start : start + width]) for start in range(0, len(buttons), width)]
