"""The health check and Prometheus metrics."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest
from pydantic import BaseModel

from bot.errors import StarlingError
from bot.settings import Port
from bot.telegram.inbox import Inbox
from bot.telegram.pacing import Pacer
from bot.telegram.receiving import serve

log = logging.getLogger(__name__)

QUEUE_DEPTH = Gauge("starling_queue_depth", "Updates that are stored and not yet finished.")


class Monitor(BaseModel):
    host: str = "127.0.0.1"
    port: Port = 9464  # 0 switches it off


@asynccontextmanager
async def monitoring(monitor: Monitor, inbox: Inbox, pacer: Pacer) -> AsyncIterator[None]:
    async def health(_: web.Request) -> web.Response:
        checks = {"telegram": pacer.reachable, "database": inbox.storing, "queue": not inbox.full}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    QUEUE_DEPTH.set_function(inbox.__len__)
    routes = [web.get("/health", health), web.get("/metrics", metrics)]
    server = None
    try:
        if monitor.port:
            server = await serve(routes, monitor.host, monitor.port, "MONITOR")
    except StarlingError as error:
        # A port that the operator never asked for must not keep the bot from starting.
        if monitor.model_fields_set:
            raise
        log.warning("No health check or metrics. %s", error)
    try:
        yield
    finally:
        if server:
            await server.cleanup()
