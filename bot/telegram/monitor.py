"""Serves the health check and the Prometheus metrics."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest
from pydantic import BaseModel

from bot.errors import StarlingError
from bot.settings import Port
from bot.telegram.delivery.pacing import Pacer
from bot.telegram.inbox.queue import Inbox
from bot.telegram.storage_faults import StorageFaults
from bot.telegram.web_server import start_server

log = logging.getLogger(__name__)

QUEUE_DEPTH = Gauge("starling_queue_depth", "Updates that are stored and not yet finished.")


class Monitor(BaseModel):
    """The STARLING_MONITOR_* settings."""

    host: str = "127.0.0.1"
    port: Port = 9464  # 0 switches it off


@asynccontextmanager
async def serve_monitor(
    monitor: Monitor, inbox: Inbox, pacer: Pacer, storage_faults: StorageFaults
) -> AsyncIterator[None]:
    """Answers /health and /metrics while the block runs."""

    async def health(_: web.Request) -> web.Response:
        causes = {}
        if pacer.outage:
            causes["telegram"] = pacer.outage
        if storage_faults.current:
            causes["database"] = str(storage_faults.current)
        if inbox.is_full:
            causes["queue"] = f"{inbox.unfinished} updates are waiting."
        checks = {name: name not in causes for name in ("telegram", "database", "queue")}
        if causes:
            return web.json_response({**checks, "causes": causes}, status=503)
        return web.json_response(checks)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    QUEUE_DEPTH.set_function(lambda: inbox.unfinished)
    routes = [web.get("/health", health), web.get("/metrics", metrics)]
    async with AsyncExitStack() as on_exit:
        try:
            if monitor.port:
                server = await start_server(
                    routes, monitor.host, monitor.port, port_setting="STARLING_MONITOR_PORT"
                )
                on_exit.push_async_callback(server.cleanup)
        except StarlingError as error:
            # A port that the operator never asked for must not keep the bot from starting.
            if monitor.model_fields_set:
                raise
            log.warning("No health check or metrics. %s", error)
        yield
