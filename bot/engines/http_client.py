"""The HTTP client that all engines share."""

import logging
import zlib
from contextlib import AbstractAsyncContextManager, aclosing
from http.cookiejar import CookieJar

import httpx
from httpx_aiohttp import HttpxAiohttpClient

from bot.engines.faults import Cause, Fault

CONNECT_SECONDS = 5
DOWNLOAD_READ_SECONDS = 20
KEEPALIVE_SECONDS = 50
MAX_RESPONSE_BYTES = 1_000_000  # of an API's response; a download is limited by its caller
_GZIP_OR_ZLIB = zlib.MAX_WBITS + 32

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
        """Returns the response to an API request, or raises a Fault if none or too much comes.

        It follows no redirect, which could take a key to another host. Once connected, it waits
        without a limit, since the caller has a deadline of its own.
        """
        request.extensions["timeout"] = {"connect": CONNECT_SECONDS}
        try:
            response = await self._open().send(request, auth=_NO_AUTHENTICATION, stream=True)
            async with aclosing(response):
                body = await _read_bounded(response)
        except httpx.HTTPError:
            raise Fault(Cause.UNAVAILABLE) from None
        response.headers.pop("Content-Encoding", None)
        return httpx.Response(response.status_code, headers=response.headers, content=body)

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


async def _read_bounded(response: httpx.Response) -> bytes:
    """Returns the decompressed body, or raises a Fault as soon as it is too long."""
    body = bytearray()
    # httpx's own decompression has no limit, and a few kilobytes can expand to gigabytes.
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise Fault(Cause.MALFORMED)
    if response.headers.get("Content-Encoding") not in ("gzip", "deflate"):
        return bytes(body)
    decompressor = zlib.decompressobj(_GZIP_OR_ZLIB)
    content = decompressor.decompress(body, MAX_RESPONSE_BYTES)
    if not decompressor.eof:
        raise Fault(Cause.MALFORMED)
    return content
