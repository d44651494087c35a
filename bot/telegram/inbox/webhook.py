"""Receives the updates that Telegram posts to the operator's URL."""

import asyncio
import secrets
from functools import partial
from typing import Annotated
from urllib.parse import urlsplit

from aiohttp import web
from pydantic import BaseModel, Field
from telegram import Bot
from telegram.error import TelegramError

from bot.errors import StarlingError, StorageError
from bot.settings import Port, Url
from bot.telegram.inbox.queue import UPDATE_TYPES, Inbox
from bot.telegram.responses import IdentifiedUpdate
from bot.telegram.web_server import start_server

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


class Webhook(BaseModel):
    """The STARLING_WEBHOOK_* settings. Without a URL, the bot polls."""

    url: Url | None = None
    host: str = "127.0.0.1"
    port: Port = 8081
    secret: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{16,256}$", repr=False)] = Field(
        default_factory=lambda: secrets.token_urlsafe(32)
    )


async def serve_webhook(bot: Bot, inbox: Inbox, webhook: Webhook) -> None:
    """Registers the webhook, and passes its updates to the inbox until it is cancelled."""
    route = web.post("/{path:.*}", partial(_receive, inbox, webhook.secret))
    try:
        server = await start_server(
            [route], webhook.host, webhook.port, port_setting="STARLING_WEBHOOK_PORT"
        )
    except StarlingError:
        if urlsplit(bot.base_url).port != webhook.port:
            raise
        raise StarlingError(  # a self-hosted server has the same default port as the webhook
            "The Bot API server at STARLING_TELEGRAM_URL uses port {port}. "
            "Set STARLING_WEBHOOK_PORT to another.",
            port=str(webhook.port),
        ) from None
    try:
        await bot.set_webhook(
            str(webhook.url), secret_token=webhook.secret, allowed_updates=UPDATE_TYPES
        )
        await asyncio.Event().wait()
    except TelegramError as error:
        raise StarlingError(
            "Telegram refuses STARLING_WEBHOOK_URL: {cause}", cause=error.message
        ) from None
    finally:
        await server.cleanup()


async def _receive(inbox: Inbox, secret: str, request: web.Request) -> web.Response:
    """Answers 200 once the update is stored. After any other answer, Telegram sends it again."""
    given_secret = request.headers.get(SECRET_HEADER, "")
    if not secrets.compare_digest(given_secret.encode(errors="replace"), secret.encode()):
        raise web.HTTPForbidden
    try:
        update = await request.json()
        IdentifiedUpdate.model_validate(update)
    except (ValueError, RecursionError):
        raise web.HTTPBadRequest from None
    if inbox.is_full:
        raise web.HTTPServiceUnavailable
    try:
        await inbox.accept([update])
    except StorageError:
        raise web.HTTPServiceUnavailable from None
    return web.Response()
