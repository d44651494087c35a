"""Sends python-telegram-bot's HTTP requests with aiohttp.

The library's default is httpx, whose connection pool slows down as requests pile up.
"""

from http import HTTPStatus
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import yarl
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

from bot.telegram import responses

MAX_CONNECTIONS = 256
CONNECT_TIMEOUT_SECONDS = 10
CALL_TIMEOUT_SECONDS = 20
FILE_TIMEOUT_SECONDS = 300
MAX_RESPONSE_BYTES = 32_000_000  # more than a file of 20 MB, or a hundred of the longest updates


def open_session(url: str) -> aiohttp.ClientSession:
    """Returns a session for the server at `url`, through the environment's proxy if it has one."""
    # With `trust_env`, aiohttp would look the proxy up on a thread at every request.
    server = urlsplit(url)
    proxy = None if proxy_bypass(server.netloc) else getproxies().get(server.scheme)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=MAX_CONNECTIONS),
        cookie_jar=aiohttp.DummyCookieJar(),
        proxy=proxy,
    )


class Transport(BaseRequest):
    """python-telegram-bot's interface for HTTP clients, on an aiohttp session."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    @property
    def read_timeout(self) -> float:
        return CALL_TIMEOUT_SECONDS

    async def initialize(self) -> None:
        """Does nothing: the session's owner opens it."""

    async def shutdown(self) -> None:
        """Does nothing: the session's owner closes it."""

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: object = None,
        write_timeout: object = None,
        connect_timeout: object = None,
        pool_timeout: object = None,
    ) -> tuple[int, bytes]:
        """Returns the response's status and body. A request without data is a download."""
        if isinstance(read_timeout, int | float):
            seconds = read_timeout
        elif not request_data or request_data.contains_files:
            seconds = FILE_TIMEOUT_SECONDS
        else:
            seconds = CALL_TIMEOUT_SECONDS
        timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=CONNECT_TIMEOUT_SECONDS)
        body = _encode(request_data) if request_data else None
        try:
            async with self._session.request(method, url, data=body, timeout=timeout) as response:
                content = await _read(response)
        # aiohttp's errors are not passed on, because they quote the URL, which holds the token.
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None
        if request_data:
            _, _, api_method = url.rpartition("/")
            responses.validate(api_method, response.status, content)
        elif response.status != HTTPStatus.OK:
            raise NetworkError("the server gave no file")
        return response.status, content


async def _read(response: aiohttp.ClientResponse) -> bytes:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > MAX_RESPONSE_BYTES:
            raise NetworkError("the response is too long")
    return bytes(content)


def _encode(data: RequestData) -> aiohttp.FormData | aiohttp.Payload:
    if not data.contains_files:
        # yarl encodes a form in C, and aiohttp in Python.
        encoded = yarl.URL.build(query=data.json_parameters).raw_query_string.encode()
        return aiohttp.BytesPayload(encoded, content_type="application/x-www-form-urlencoded")
    form = aiohttp.FormData(data.json_parameters)
    for field, (filename, content, content_type) in data.multipart_data.items():
        form.add_field(field, content, filename=filename, content_type=content_type)
    return form
