"""Receives the updates that Telegram posts to the operator's URL."""

import asyncio
import logging
import secrets
from functools import partial
from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, Field
from telegram import Bot
from telegram.error import TelegramError

from bot.errors import StarlingError, StorageError
from bot.settings import Port, Url
from bot.telegram.inbox.queue import UPDATE_TYPES, Inbox
from bot.telegram.web_server import start_server

log = logging.getLogger(__name__)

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
    server = await start_server(
        [route], webhook.host, webhook.port, port_setting="STARLING_WEBHOOK_PORT"
    )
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
        update["update_id"] = int(update["update_id"])
    except (ValueError, TypeError, KeyError):
        raise web.HTTPBadRequest from None
    if inbox.is_full:
        raise web.HTTPServiceUnavailable
    try:
        await inbox.accept([update])
    except StorageError as error:
        log.error("%s Telegram will deliver the update again.", error)
        raise web.HTTPServiceUnavailable from None
    return web.Response()
