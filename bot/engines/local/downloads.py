"""Downloads an index of models, or a model's file, up to a limit on its size."""

import asyncio
import json
from pathlib import Path
from typing import Any

import httpx

from bot.engines.faults import Cause, Fault
from bot.engines.http_client import HttpClient
from bot.models.progress import ReportBytes

BLOCK_BYTES = 2**18
MAX_INDEX_BYTES = 2**24
# The terminal waits for an index, so a silent server must not keep it from the other engines.
INDEX_SILENCE_SECONDS = 4


async def fetch_json(http: HttpClient, url: str, headers: dict[str, str] | None = None) -> Any:
    """Returns an index's parsed JSON. A slow server may take its time, but a silent one may not."""
    loop = asyncio.get_running_loop()
    body = bytearray()
    async with (
        asyncio.timeout(INDEX_SILENCE_SECONDS) as timeout,
        http.stream(url, headers) as response,
    ):
        response.raise_for_status()
        async for block in response.aiter_bytes():
            timeout.reschedule(loop.time() + INDEX_SILENCE_SECONDS)
            body += block
            if len(body) > MAX_INDEX_BYTES:
                raise Fault(Cause.DOWNLOAD)
    return json.loads(body)


def is_allowed_link(link: str, index_url: str) -> bool:
    """Whether an index may link to this address. One that came over TLS must keep to TLS."""
    if index_url.startswith("https://"):
        return link.startswith("https://")
    return link.startswith(("https://", "http://"))


async def save_download(
    response: httpx.Response, path: Path, max_bytes: int, report: ReportBytes
) -> None:
    """Writes a streamed response to a file. Raises a Fault if it is larger than `max_bytes`."""
    response.raise_for_status()
    total = int(response.headers.get("Content-Length", 0))
    with path.open("wb") as file:
        async for block in response.aiter_bytes(BLOCK_BYTES):
            if max(total, file.tell()) > max_bytes:
                raise Fault(Cause.DOWNLOAD)
            await asyncio.to_thread(file.write, block)
            report(file.tell(), total or None)
