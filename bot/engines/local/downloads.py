"""Saves a model's file from the web, up to a limit on its size."""

import asyncio
from pathlib import Path

import httpx

from bot.engines.faults import Cause, Fault
from bot.models.progress import ReportBytes

BLOCK_BYTES = 2**18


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
