"""The object that every handler is given: who sent an update, where, and how to answer them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from telegram import CallbackQuery, Message, Update
from telegram import Chat as TelegramChat
from telegram.error import TelegramError

from bot.notes import Note
from bot.records import OWNER, Chat, Preferences
from bot.service import Service
from bot.telegram import locales
from bot.telegram.app import App
from bot.telegram.delivery import buttons, splitting
from bot.telegram.delivery.buttons import Button, Keyboard
from bot.telegram.delivery.markup import Paragraph, truncate
from bot.telegram.delivery.sending import Address, Destination
from bot.text import languages

MAX_POPUP_LENGTH = 190  # Telegram's limit is 200


@dataclass
class Turn:
    """One turn of a conversation: a user's message, tap or query, and the bot's answer to it."""

    app: App
    chat: Chat  # a placeholder until `permissions.admit`, so that outsiders leave no data
    chat_id: int  # Telegram's
    sender: int  # the Telegram id of a person, or of the group or channel that they write as
    sender_name: str
    language_code: str | None = None  # of the sender's Telegram app
    message: Message | None = None  # the user's, or the bot's own that was tapped
    tap: CallbackQuery | None = None
    opted_out: bool = False  # the sender has sent /optout in this group
    resumed: bool = False  # after a restart, so it may be half done
    edited: bool = False  # the update is an edit; a new message may have an `edit_date` too
    charged: bool = False  # to the sender's fair use, which a retry must not repeat
    acknowledged: bool = False  # the tap has been answered

    @classmethod
    def from_update(cls, app: App, update: Update) -> "Turn | None":
        """Returns the update's turn, or None if it is in a channel or from another bot."""
        person = update.effective_user
        telegram_chat = update.effective_chat
        if not person or (telegram_chat and _belongs_to_channel(telegram_chat)):
            return None
        # An inline query has no chat, and belongs to its sender's private one.
        chat_id = telegram_chat.id if telegram_chat else person.id
        group_title = telegram_chat.title if telegram_chat else None
        chat = Chat(0, str(chat_id), group_title or person.full_name, Preferences())

        message = update.effective_message
        tap = update.callback_query
        edited = update.edited_message is not None
        if message and message.sender_chat and not tap:
            # All who write as a group or a channel share one placeholder for their user.
            sender = message.sender_chat
            title = sender.title or ""
            return cls(app, chat, chat_id, sender.id, title, message=message, edited=edited)
        if person.is_bot:
            return None
        name = person.first_name
        language = person.language_code
        return cls(app, chat, chat_id, person.id, name, language, message, tap, edited=edited)

    @property
    def service(self) -> Service:
        return self.app.service

    @property
    def in_group(self) -> bool:
        return self.chat_id < 0

    @property
    def user(self) -> int:
        """The sender's user id in the chat's corpus."""
        return OWNER if self.sender == self.chat_id else self.sender

    @property
    def is_operator(self) -> bool:
        return self.sender in self.service.access.operators

    @property
    def locale(self) -> str:
        """The language of the bot's own texts: the sender's, or else the chat's first."""
        chat_language = next(iter(self.chat.preferences.languages), "en")
        return locales.for_language(self.language_code or chat_language)

    @property
    def destination(self) -> Destination:
        """Where the answer goes."""
        address = Address(self.chat_id)
        # A chain of replies has a thread id too, but Telegram accepts only a topic's.
        if self.message and self.message.is_topic_message:
            address = Address(self.chat_id, topic=self.message.message_thread_id)
        return Destination(self.app.bot, address, self.app.unwritable, silent=self.in_group)

    @property
    def replied_to(self) -> Message | None:
        """The message that the user replied to. A topic's start doesn't count: all reply to it."""
        message = self.message.reply_to_message if self.message else None
        if message and message.forum_topic_created:
            return None
        return message

    def author_of(self, message: Message) -> int:
        """Returns the user id that the message's author has in the chat's corpus."""
        author = message.sender_chat or message.from_user
        if self.in_group and author and author.id != self.chat_id:
            return author.id
        return OWNER

    def localise(self, note: Note) -> str:
        """Returns the note in the sender's language."""
        return note.render(locales.catalogue(self.locale))

    def language_name(self, tag: str) -> str:
        """Returns what a language is called in the sender's language."""
        return languages.name(tag, self.locale)

    def button(self, label: Note | str, action: str, *values: object) -> Button:
        """Returns a button whose label is in the sender's language."""
        text = self.localise(label) if isinstance(label, Note) else label
        return buttons.button(text, action, *values)

    async def say(self, *paragraphs: Note | Paragraph, keyboard: Keyboard = ()) -> None:
        """Answers in a new message, or in several if the text is long."""
        reply_to = self.message.id if self.message and self.in_group else None
        *leading, last = self._to_messages(paragraphs)
        for html in leading:
            await self.destination.send(html, reply_to=reply_to)
        await self.destination.send(last, keyboard, reply_to)

    async def say_in_place(self, *paragraphs: Note | Paragraph, keyboard: Keyboard = ()) -> None:
        """Answers by editing the tapped message if that is possible, and otherwise in a new one."""
        if self.tap and self.message:
            html, *overflow = self._to_messages(paragraphs)
            if not overflow and await self.destination.edit(self.message.id, html, keyboard):
                return
        await self.say(*paragraphs, keyboard=keyboard)

    async def show_error(self, note: Note) -> None:
        """Shows the note as an alert if a tap is still unanswered, and otherwise as a message."""
        if self.tap and not self.acknowledged:
            await self.acknowledge(note, alert=True)
        else:
            await self.say(note)

    async def acknowledge(self, popup: Note | None = None, *, alert: bool = False) -> None:
        """Stops the tapped button's spinner. Does nothing without a tap, or the second time."""
        if not self.tap or self.acknowledged:
            return
        self.acknowledged = True
        text = truncate(self.localise(popup), MAX_POPUP_LENGTH) if popup else None
        with suppress(TelegramError):  # an answer that comes too late does no harm
            await self.tap.answer(text, show_alert=alert or None)

    def _to_messages(self, paragraphs: Iterable[Note | Paragraph]) -> list[str]:
        localised: list[Paragraph] = []
        for paragraph in paragraphs:
            if isinstance(paragraph, Note):
                localised.append([self.localise(paragraph)])
            elif isinstance(paragraph, str):
                localised.append([paragraph])
            else:
                localised.append(paragraph)
        return splitting.to_messages(*localised)


def _belongs_to_channel(chat: TelegramChat) -> bool:
    """Whether the chat is a channel, or holds a channel's direct messages.

    The direct messages of all subscribers have one chat id. They would share one corpus, although
    subscribers must not see each other's texts.
    """
    return chat.type == chat.CHANNEL or bool(chat.is_direct_messages)
