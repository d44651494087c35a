"""Fetches updates from Telegram by long polling."""

import asyncio
import logging
from contextlib import suppress

from telegram import Bot
from telegram.error import Conflict, EndPointNotFound, RetryAfter, TelegramError

from bot.errors import StorageError
from bot.telegram.client import TokenRefusedError
from bot.telegram.delivery.pacing import MAX_PAUSE_SECONDS, Pacer, retry_pauses
from bot.telegram.inbox.queue import UPDATE_TYPES, Inbox
from bot.telegram.storage_faults import RETRY_PAUSE_SECONDS
from bot.telegram.store.updates import RawUpdate

log = logging.getLogger(__name__)

POLL_SECONDS = 30
TIMEOUT_SECONDS = POLL_SECONDS + 10
FULL_INBOX_PAUSE_SECONDS = 0.1


async def poll(bot: Bot, inbox: Inbox, pacer: Pacer) -> None:
    """Passes Telegram's updates to the inbox until it is cancelled."""
    with suppress(TelegramError):  # a webhook that stays shows up as a conflict
        await bot.delete_webhook()
    offset = None
    while True:
        while inbox.is_full:
            await asyncio.sleep(FULL_INBOX_PAUSE_SECONDS)
        updates = await _fetch(bot, pacer, offset)
        if not updates:
            offset = None  # an old one could hide updates, as ids start anew after an idle week
            continue
        try:
            await inbox.accept(updates)
        except StorageError:  # they stay with Telegram, and are fetched again
            await asyncio.sleep(RETRY_PAUSE_SECONDS)
        else:
            offset = updates[-1]["update_id"] + 1


async def _fetch(bot: Bot, pacer: Pacer, offset: int | None) -> list[RawUpdate]:
    """Confirms the updates before `offset` and returns the next ones. Waits out any outage."""
    parameters = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": UPDATE_TYPES}
    pauses = retry_pauses()
    while True:
        try:
            # `Bot.get_updates` parses a whole batch or none of it. Raw updates can be stored as
            # they came, and one that can't be parsed stops no others.
            updates: list[RawUpdate] = await bot.do_api_request(
                "getUpdates", parameters, read_timeout=TIMEOUT_SECONDS
            )
        except EndPointNotFound:  # how `do_api_request` reports a revoked token
            raise TokenRefusedError from None
        except Conflict:
            log.error("Another program is using this bot's token. Stop one of the two.")
            await asyncio.sleep(MAX_PAUSE_SECONDS)
        except RetryAfter:
            await asyncio.sleep(next(pauses))
        except TelegramError as error:
            pacer.start_outage(error)
            await asyncio.sleep(next(pauses))
        else:
            pacer.end_outage()
            return updates
