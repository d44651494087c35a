"""The one HTTP client that all engines share."""

import logging
import time
from email.utils import parsedate_to_datetime
from functools import cached_property

import httpx
from httpx_aiohttp import HttpxAiohttpClient

from bot.engines.faults import Cause, Fault
from bot.engines.health import FIRST_REST

CONNECT_SECONDS = 5

# httpx logs each URL, and MyMemory's holds the message.
logging.getLogger("httpx").setLevel(logging.WARNING)

_CAUSES = {
    400: Cause.DECLINED,
    401: Cause.KEY,
    402: Cause.QUOTA,
    403: Cause.KEY,
    404: Cause.SETUP,
    405: Cause.SETUP,
    408: Cause.SLOW,
    413: Cause.DECLINED,
    414: Cause.DECLINED,
    422: Cause.DECLINED,
    429: Cause.RATE,
    456: Cause.QUOTA,
    529: Cause.RATE,
}


class _Client(HttpxAiohttpClient):
    """On aiohttp, because httpx's own pool slows as requests pile up."""

    async def exchange(self, request: httpx.Request) -> httpx.Response:
        """`send` without cookies, redirects and authentication, which no engine wants."""
        response = await self._transport_for_url(request.url).handle_async_request(request)
        try:
            await response.aread()
        finally:
            await response.aclose()
        return response


class Web:
    @cached_property
    def client(self) -> _Client:
        # Each engine limits its requests, so the pool doesn't.
        return _Client(
            limits=httpx.Limits(max_connections=None, keepalive_expiry=50),
            timeout=httpx.Timeout(20, connect=CONNECT_SECONDS),
        )

    async def send(self, request: httpx.Request) -> httpx.Response:
        """Waits for the answer without a limit: the caller has a deadline of its own."""
        request.extensions["timeout"] = {"connect": CONNECT_SECONDS}
        try:
            return await self.client.exchange(request)
        except httpx.HTTPError:
            raise Fault(Cause.UNAVAILABLE) from None

    async def close(self) -> None:
        if "client" in vars(self):
            await self.client.aclose()


def cause_of(response: httpx.Response) -> Cause:
    """What an error status usually means."""
    if response.is_redirect:
        return Cause.SETUP
    return _CAUSES.get(response.status_code, Cause.UNAVAILABLE)


def retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "")
    try:
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        # A 503 asks for a pause even when it doesn't say how long.
        return FIRST_REST if response.status_code == 503 else None
