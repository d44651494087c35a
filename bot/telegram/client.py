"""The connection to Telegram."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from telegram.error import InvalidToken, TelegramError
from telegram.ext import ExtBot

from bot.errors import StarlingError
from bot.settings import Settings
from bot.telegram.pacing import Pacer
from bot.telegram.transport import Transport, open_session


class Bot(ExtBot[None]):
    async def call(self, method: str, fields: dict[str, Any], seconds: float | None = None) -> Any:
        """Plain JSON both ways: the library's objects would cost a tenth of a message's time."""
        return await self._post(method, fields, read_timeout=seconds)


class BadToken(StarlingError):
    def __init__(self) -> None:
        super().__init__("Telegram refuses STARLING_TOKEN. Copy it again from @BotFather.")


@asynccontextmanager
async def open_bot(settings: Settings, pacer: Pacer | None = None) -> AsyncIterator[Bot]:
    """A bot whose token Telegram has accepted."""
    token = settings.token.get_secret_value() if settings.token else ""
    if not token:
        raise StarlingError("STARLING_TOKEN is not set. Get a token from @BotFather in Telegram.")
    if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise StarlingError("STARLING_TOKEN is not a bot token. Those look like 123456:ABC-def.")
    async with open_session(settings.telegram_url) as session:
        transport = Transport(session)
        bot = Bot(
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
            raise BadToken from None
        yield bot


async def describe(settings: Settings) -> str:
    """The bot's name, and what is left to switch on in BotFather."""
    try:
        async with open_bot(settings) as bot:
            me = bot.bot
    except TelegramError:
        raise StarlingError(
            "Telegram does not answer. Check the network and STARLING_TELEGRAM_URL."
        ) from None
    lines = [me.name]
    if not me.supports_inline_queries:
        lines.append("For inline mode, send @BotFather /setinline and /setinlinefeedback.")
    if not me.can_read_all_group_messages:
        lines.append("To translate whole groups, make the bot an admin or send /setprivacy.")
    return "\n  ".join(lines)
