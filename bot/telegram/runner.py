"""Starts the bot, deletes expired data while it runs, and stops it cleanly."""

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
from bot.telegram import commands
from bot.telegram.app import App
from bot.telegram.client import open_bot
from bot.telegram.delivery import files
from bot.telegram.delivery.pacing import Pacer
from bot.telegram.handlers import operators
from bot.telegram.inbox.polling import poll
from bot.telegram.inbox.queue import Inbox
from bot.telegram.inbox.webhook import Webhook, serve_webhook
from bot.telegram.monitor import Monitor, serve_monitor
from bot.telegram.router import Router
from bot.telegram.storage_faults import StorageFaults
from bot.telegram.store import account
from bot.telegram.store.prompts import PromptStore
from bot.telegram.store.replies import ReplyStore
from bot.telegram.store.updates import UpdateStore
from bot.telegram.tasks import Tasks
from bot.text import detection

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 20
CLEAN_UP_EVERY_SECONDS = 3600
# Python's default of 700 would have the collector walk the messages in flight again and again.
ALLOCATIONS_PER_COLLECTION = 20_000


async def run(settings: Settings) -> None:
    """Runs the bot until SIGTERM or Ctrl-C."""
    loop = asyncio.get_running_loop()
    serving = asyncio.create_task(_serve(settings))
    for stop_signal in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(serving.cancel))
    await asyncio.wait([serving])
    if not serving.cancelled():
        serving.result()  # raises the error that ended it
    log.info("Stopped.")


async def _serve(settings: Settings) -> None:
    def notify_operators(note: Note) -> None:
        log.warning("%s", note)
        app.background.start(operators.notify(app, note))

    def report_storage_fault(note: Note) -> None:
        # A nearly full disk fails large writes and takes small ones, so its fault comes and goes.
        if app.throttle.allow("storage fault", str(note)):
            notify_operators(note)

    faults = StorageFaults(report_storage_fault)
    webhook = settings.section(Webhook, "webhook")
    monitor = settings.section(Monitor, "monitor")
    pacer = Pacer(settings.send_rate)
    async with open_service(settings, notify_operators, terminal=False) as service:
        with _lock_data_folder(settings):
            async with open_bot(settings, pacer) as bot:
                database = service.database
                if await account.switch_to(database, bot.id):
                    log.warning("The token is another bot's. The last one's buttons have expired.")
                updates = UpdateStore(database)
                app = App(service, bot, ReplyStore(database), PromptStore(database), faults)
                inbox = Inbox(updates, Router(app), faults)
                async with (
                    serve_monitor(monitor, inbox, pacer, faults),
                    _running(app, inbox, updates),
                ):
                    if webhook.url:
                        await serve_webhook(bot, inbox, webhook)
                    else:
                        await poll(bot, inbox, pacer)


@contextmanager
def _lock_data_folder(settings: Settings) -> Iterator[None]:
    """Keeps a second bot from running on the same data."""
    try:
        lock = FileLock(settings.data_dir / "bot.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        raise StarlingError(
            "Another Starling is already running on {folder}. Stop it first.",
            folder=str(settings.data_dir),
        ) from None
    with lock:
        yield


@asynccontextmanager
async def _running(app: App, inbox: Inbox, updates: UpdateStore) -> AsyncIterator[None]:
    """Resumes the last run's work before the block, and finishes this run's after it."""
    files.clear_scratch(app.service.settings)
    _warm_up(app.service)
    await inbox.resume()
    _announce(app)
    maintenance = Tasks()
    maintenance.start(commands.publish_menus(app.bot))
    maintenance.start(_clean_up_regularly(app, updates))
    try:
        yield
    finally:
        log.info("Finishing %d updates.", inbox.unfinished)
        await maintenance.stop()
        deadline = time.monotonic() + SHUTDOWN_SECONDS
        await inbox.stop(SHUTDOWN_SECONDS)
        await app.background.stop(max(0, deadline - time.monotonic()))


def _warm_up(service: Service) -> None:
    """Loads the models that the first message would otherwise wait for."""
    detection.preload()
    service.meaning_model.start_loading()
    if service.settings.languages:
        service.engines.warm_up(Pair(*service.settings.languages[:2]))
    gc.freeze()  # all that is loaded by now stays, so the collector need not walk it
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def _announce(app: App) -> None:
    log.info("@%s is running, with: %s", app.bot.username, ", ".join(app.service.engines.names))
    if invitation := app.service.access.invitation:
        print("Open this link to become the bot's operator. It works once:")
        print(f"https://t.me/{app.bot.username}?start={invitation}", flush=True)


async def _clean_up_regularly(app: App, updates: UpdateStore) -> None:
    while True:
        try:
            await app.service.clean_up()
            await app.prompts.delete_expired()
            await app.replies.delete_expired()
            await updates.delete_expired()
        except Exception as error:
            app.report_failure(error)
        await asyncio.sleep(CLEAN_UP_EVERY_SECONDS)
