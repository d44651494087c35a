"""python-telegram-bot's requests over aiohttp: httpx's pool slows down as requests pile up."""

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import yarl
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

READ_SECONDS = 20
FILE_SECONDS = 300


def open_session(url: str) -> aiohttp.ClientSession:
    # With `trust_env`, aiohttp would look for a proxy on a thread at every request.
    server = urlsplit(url)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=256),
        cookie_jar=aiohttp.DummyCookieJar(),
        proxy=None if proxy_bypass(server.netloc) else getproxies().get(server.scheme),
    )


class Transport(BaseRequest):
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        """The session's owner opens it."""

    async def shutdown(self) -> None:
        """The session's owner closes it."""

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
        moves_file = not request_data or request_data.contains_files
        seconds = FILE_SECONDS if moves_file else READ_SECONDS
        timeout = aiohttp.ClientTimeout(
            total=read_timeout if isinstance(read_timeout, int | float) else seconds,
            sock_connect=10,
        )
        try:
            async with self._session.request(
                method, url, data=_body(request_data) if request_data else None, timeout=timeout
            ) as response:
                return response.status, await response.read()
        # Their messages quote the URL, which holds the token.
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None


def _body(data: RequestData) -> aiohttp.FormData | aiohttp.Payload:
    if not data.contains_files:
        # yarl encodes a form in C, and aiohttp in Python.
        encoded = yarl.URL.build(query=data.json_parameters).raw_query_string.encode()
        return aiohttp.BytesPayload(encoded, content_type="application/x-www-form-urlencoded")
    form = aiohttp.FormData(data.json_parameters)
    for field, (name, content, kind) in data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return form
