"""The two ways in which updates arrive: polling and a webhook."""

import asyncio
import logging
import secrets
from contextlib import suppress
from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, Field
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.errors import StarlingError, StorageError
from bot.settings import Port, Url
from bot.telegram.client import BadToken, Bot
from bot.telegram.inbox import Inbox, insist
from bot.telegram.pacing import LONGEST_PAUSE_SECONDS, Pacer

log = logging.getLogger(__name__)

POLL_SECONDS = 30
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
WANTED = [
    "message",
    "edited_message",
    "callback_query",
    "inline_query",
    "chosen_inline_result",
    "my_chat_member",
]


class Webhook(BaseModel):
    url: Url | None = None
    host: str = "127.0.0.1"
    port: Port = 8081
    secret: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{16,256}$", repr=False)] = Field(
        default_factory=lambda: secrets.token_urlsafe(32)
    )


async def poll(bot: Bot, inbox: Inbox, pacer: Pacer) -> None:
    with suppress(TelegramError):  # a webhook that stays shows as a conflict below
        await bot.delete_webhook()
    offset, pause = None, 0.25
    while True:
        while inbox.full:
            await asyncio.sleep(0.1)
        asked = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": WANTED}
        try:
            # Unparsed, so that one that can't be parsed stops no others.
            arrived = await bot.call("getUpdates", asked, POLL_SECONDS + 10)
        except InvalidToken:
            raise BadToken from None
        except Conflict:
            log.error("Another program is using this bot's token. Stop one of the two.")
            await asyncio.sleep(LONGEST_PAUSE_SECONDS)
        except TelegramError as error:
            pacer.report(reachable=isinstance(error, RetryAfter))
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        else:
            pacer.report(reachable=True)
            pause = 0.25
            if arrived:
                await insist(lambda: inbox.accept(arrived))  # noqa: B023
            # Once confirmed, the offset is dropped: ids start anew after an idle week.
            offset = arrived[-1]["update_id"] + 1 if arrived else None


async def listen(bot: Bot, inbox: Inbox, webhook: Webhook) -> None:
    async def receive(request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not secrets.compare_digest(given, webhook.secret.encode()):
            raise web.HTTPForbidden
        try:
            update = await request.json()
            update["update_id"] = int(update["update_id"])
        except (ValueError, TypeError, KeyError):
            raise web.HTTPBadRequest from None
        # Telegram delivers again whatever is not answered with 200.
        if inbox.full:
            raise web.HTTPServiceUnavailable
        try:
            await inbox.accept([update])
        except StorageError as error:
            log.error("%s Telegram will deliver the update again.", error)
            raise web.HTTPServiceUnavailable from None
        return web.Response()

    server = await serve([web.post("/{path:.*}", receive)], webhook.host, webhook.port, "WEBHOOK")
    try:
        await bot.set_webhook(str(webhook.url), secret_token=webhook.secret, allowed_updates=WANTED)
        await asyncio.Event().wait()
    except TelegramError as error:
        raise StarlingError(
            "Telegram refuses STARLING_WEBHOOK_URL: {cause}", cause=error.message
        ) from None
    finally:
        await server.cleanup()


async def serve(routes: list[web.RouteDef], host: str, port: int, section: str) -> web.AppRunner:
    application = web.Application()
    application.add_routes(routes)
    server = web.AppRunner(application, access_log=None, shutdown_timeout=2)
    await server.setup()
    try:
        await web.TCPSite(server, host, port).start()
    except OSError as error:
        await server.cleanup()
        raise StarlingError(
            "Can't listen on {host}:{port} ({cause}). Set STARLING_{section}_PORT to another port.",
            host=host,
            port=port,
            cause=error.strerror or "",
            section=section,
        ) from None
    return server
