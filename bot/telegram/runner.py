"""Starts the bot, keeps house while it runs, and stops it cleanly."""

import asyncio
import gc
import logging
import signal
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from filelock import FileLock, Timeout

from bot.errors import StarlingError
from bot.notes import Note
from bot.records import Pair
from bot.service import Service, open_service
from bot.settings import Settings
from bot.telegram import commands, files, operators, receiving
from bot.telegram.app import App, logged
from bot.telegram.client import open_bot
from bot.telegram.inbox import Inbox, cancel
from bot.telegram.monitor import Monitor, monitoring
from bot.telegram.pacing import Pacer
from bot.telegram.router import Router
from bot.telegram.store import replies, updates
from bot.text import detection

log = logging.getLogger(__name__)

DRAIN_SECONDS = 20
HOUSEKEEPING_SECONDS = 3600


async def run(settings: Settings) -> None:
    """Runs until SIGTERM or Ctrl-C."""
    loop, serving = asyncio.get_running_loop(), asyncio.create_task(_serve(settings))
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: loop.call_soon_threadsafe(serving.cancel))
    await asyncio.wait([serving])
    if not serving.cancelled():
        serving.result()
    log.info("Stopped.")


async def _serve(settings: Settings) -> None:
    def notify(note: Note) -> None:
        log.warning("%s", note)
        app.spawn(operators.notify(app, note))

    webhook = settings.section(receiving.Webhook, "webhook")
    monitor = settings.section(Monitor, "monitor")
    pacer = Pacer(settings.send_rate)
    async with open_service(settings, notify, terminal=False) as service:
        with _alone(settings):
            async with open_bot(settings, pacer) as bot:
                app = App(service, bot)
                inbox = Inbox(service.database, Router(app))
                async with monitoring(monitor, inbox, pacer), _working(app, inbox):
                    if webhook.url:
                        await receiving.listen(bot, inbox, webhook)
                    else:
                        await receiving.poll(bot, inbox, pacer)


@contextmanager
def _alone(settings: Settings) -> Iterator[None]:
    try:
        held = FileLock(settings.data_dir / "bot.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise StarlingError(
            "Another Starling is already running on {folder}. Stop it first.",
            folder=str(settings.data_dir),
        ) from None
    with held:
        yield


@asynccontextmanager
async def _working(app: App, inbox: Inbox) -> AsyncIterator[None]:
    files.clear_scratch(app.service.settings)
    detection.preload()
    if app.service.settings.languages:
        app.service.engines.warm(Pair(*app.service.settings.languages))
    # Spares the collector the walk over modules and models, and over messages in flight.
    gc.freeze()
    gc.set_threshold(20_000)
    await inbox.resume()
    log.info("@%s is running, with: %s", app.bot.username, ", ".join(app.service.engines.names))
    if invitation := app.service.access.invitation:
        print("Open this link to become the bot's operator. It works once:")
        print(f"https://t.me/{app.bot.username}?start={invitation}", flush=True)
    chores = [app.spawn(commands.publish_menus(app)), app.spawn(_keep_house(app.service))]
    try:
        yield
    finally:
        log.info("Finishing %d updates.", len(inbox))
        await cancel(chores)
        deadline = time.monotonic() + DRAIN_SECONDS
        await inbox.drain(DRAIN_SECONDS)
        if app.background:
            await asyncio.wait(app.background, timeout=max(0, deadline - time.monotonic()))
        await cancel(app.background)


async def _keep_house(service: Service) -> None:
    while True:
        with logged():
            await service.clean_up()
            for expire in (replies.expire, updates.expire):
                while await service.database.write(expire, time.time(), 500):
                    pass
        await asyncio.sleep(HOUSEKEEPING_SECONDS)
