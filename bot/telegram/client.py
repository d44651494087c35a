"""Connects to Telegram's Bot API with the operator's token."""

import re
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from telegram import Bot
from telegram.error import InvalidToken, TelegramError
from telegram.ext import ExtBot
from telegram.warnings import PTBUserWarning

from bot.errors import StarlingError
from bot.settings import Settings
from bot.telegram.delivery.pacing import Pacer
from bot.telegram.transport import Transport, open_session

_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)


class TokenRefusedError(StarlingError):
    """Telegram doesn't know the token, or its owner has revoked it."""

    def __init__(self) -> None:
        super().__init__("Telegram refuses STARLING_TOKEN. Copy it again from @BotFather.")


@asynccontextmanager
async def open_bot(settings: Settings, pacer: Pacer | None = None) -> AsyncIterator[Bot]:
    """Yields a client for the Bot API, once Telegram has accepted the token."""
    token = settings.token.get_secret_value() if settings.token else ""
    if not token:
        raise StarlingError("STARLING_TOKEN is not set. Get a token from @BotFather in Telegram.")
    if not _TOKEN.fullmatch(token):
        raise StarlingError("STARLING_TOKEN is not a bot token. Those look like 123456:ABC-def.")
    # The library advises against `do_api_request` where it has a method of its own. Polling and
    # sending use it on purpose, and say why.
    warnings.filterwarnings(
        "ignore", r"Please use .* instead of 'Bot\.do_api_request", PTBUserWarning
    )
    async with open_session(settings.telegram_url) as session:
        transport = Transport(session)
        bot: Bot = ExtBot(
            token,
            base_url=f"{settings.telegram_url}/bot",
            base_file_url=f"{settings.telegram_url}/file/bot",
            request=transport,
            get_updates_request=transport,
            rate_limiter=pacer,
        )
        try:
            await bot.initialize()
        except InvalidToken:
            raise TokenRefusedError from None
        yield bot


async def describe(settings: Settings) -> str:
    """Returns the bot's name, and what is left to switch on in BotFather."""
    try:
        async with open_bot(settings) as bot:
            account = bot.bot
    except TelegramError:
        raise StarlingError(
            "Telegram does not answer. Check the network and STARLING_TELEGRAM_URL."
        ) from None
    lines = [account.name]
    if not account.supports_inline_queries:
        lines.append("For inline mode, send @BotFather /setinline and /setinlinefeedback.")
    if not account.can_read_all_group_messages:
        lines.append("To translate whole groups, make the bot an admin or send /setprivacy.")
    return "\n  ".join(lines)
