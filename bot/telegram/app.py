"""The state that all handlers share while the bot runs."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary

from cachetools import LRUCache, TTLCache
from telegram import Bot

from bot.errors import StorageError
from bot.records import Chat
from bot.service import Service
from bot.telegram.delivery.sending import Address
from bot.telegram.failures import log_failure
from bot.telegram.storage_faults import StorageFaults
from bot.telegram.store.prompts import PromptStore
from bot.telegram.store.replies import ReplyStore
from bot.telegram.tasks import Tasks

THROTTLE_SECONDS = 600
MAX_THROTTLED_KEYS = 10_000
MAX_UNWRITABLE_CHATS = 10_000


class Throttle:
    """Allows each key once in ten minutes, so that a notice isn't repeated at every message."""

    def __init__(self) -> None:
        self._blocked: TTLCache[Hashable, bool] = TTLCache(MAX_THROTTLED_KEYS, THROTTLE_SECONDS)

    def allow(self, *key: Hashable) -> bool:
        """Returns whether the key is allowed now. If so, it is blocked from now on."""
        if key in self._blocked:
            return False
        self.block(*key)
        return True

    def block(self, *key: Hashable) -> None:
        self._blocked[key] = True


class App:
    """The running bot: the service, the connection to Telegram, and what outlasts an update."""

    def __init__(
        self,
        service: Service,
        bot: Bot,
        replies: ReplyStore,
        prompts: PromptStore,
        storage_faults: StorageFaults,
    ) -> None:
        self.service = service
        self.bot = bot
        self.replies = replies
        self.prompts = prompts
        self.throttle = Throttle()
        self.storage_faults = storage_faults
        # Work that the chat's next update need not wait for.
        self.background = Tasks(self.report_failure)
        # The chats and topics in which Telegram refused the bot's latest message.
        self.unwritable = LRUCache[Address, bool](MAX_UNWRITABLE_CHATS)
        # The task that is answering each user's latest inline query.
        self.inline_answers = WeakValueDictionary[int, asyncio.Task[None]]()
        self._reply_locks = WeakValueDictionary[Hashable, asyncio.Lock]()

    def report_failure(self, error: BaseException) -> None:
        """Logs the failure of work that no user waits for, and reports it if it is the disk's."""
        if isinstance(error, StorageError):
            self.storage_faults.report(error)
        else:
            log_failure(error)

    def reply_lock(self, chat: Chat, message: int | None) -> asyncio.Lock:
        """Returns the lock to hold while changing the reply to a message."""
        return self._reply_locks.setdefault((chat.id, message), asyncio.Lock())
