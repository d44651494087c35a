"""The HTTP client that all engines share."""

import logging
from contextlib import AbstractAsyncContextManager
from http.cookiejar import CookieJar

import httpx
from httpx_aiohttp import HttpxAiohttpClient

from bot.engines.faults import Cause, Fault

CONNECT_SECONDS = 5
DOWNLOAD_READ_SECONDS = 20
KEEPALIVE_SECONDS = 50

# Leaves a request's headers alone. A password in the URL is aiohttp's to send.
_NO_AUTHENTICATION = httpx.Auth()

# httpx logs each URL, and MyMemory's contains the message.
logging.getLogger("httpx").setLevel(logging.WARNING)


class _NoCookies(CookieJar):
    """A cookie jar that stays empty, and spends no time on parsing cookies."""

    def extract_cookies(self, response: object, request: object) -> None:
        pass


class HttpClient:
    """Sends requests through the proxies that the environment names, and keeps no cookies."""

    def __init__(self) -> None:
        self._client: httpx.AsyncClient | None = None

    async def send(self, request: httpx.Request) -> httpx.Response:
        """Returns the response to an API request, or raises a Fault if there is none.

        It follows no redirect, which could take a key to another host. Once connected, it waits
        without a limit, since the caller has a deadline of its own.
        """
        request.extensions["timeout"] = {"connect": CONNECT_SECONDS}
        try:
            return await self._open().send(request, auth=_NO_AUTHENTICATION)
        except httpx.HTTPError:
            raise Fault(Cause.UNAVAILABLE) from None

    def stream(
        self, url: str, headers: dict[str, str] | None = None
    ) -> AbstractAsyncContextManager[httpx.Response]:
        """Starts a download, following redirects. Failures are raised as httpx's own errors."""
        return self._open().stream("GET", url, headers=headers, follow_redirects=True)

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    def _open(self) -> httpx.AsyncClient:
        """Returns the client. It is made on first use, since loading certificates is slow."""
        if self._client is None:
            # It runs on aiohttp, because httpx's own connection pool slows as requests pile up.
            self._client = HttpxAiohttpClient(
                # Each engine limits its own requests.
                limits=httpx.Limits(max_connections=None, keepalive_expiry=KEEPALIVE_SECONDS),
                timeout=httpx.Timeout(DOWNLOAD_READ_SECONDS, connect=CONNECT_SECONDS),
                cookies=_NoCookies(),
            )
        return self._client
