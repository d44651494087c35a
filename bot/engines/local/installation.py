"""Downloads a model's files, and installs its folder completely or not at all."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from bot.engines.faults import Cause, Fault
from bot.engines.progress import ReportBytes

SCRATCH_PREFIX = ".partial-"
ABANDONED_AFTER_SECONDS = 86_400
BLOCK_BYTES = 2**18


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a temporary folder inside `parent`, so that `install` is a single rename."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        _delete_abandoned_scratch_folders(parent)
        folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=parent))
    except OSError:
        raise Fault(Cause.STORAGE) from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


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


def install(finished: Path, destination: Path) -> None:
    """Moves a finished folder into place, unless another process has just done the same."""
    try:
        finished.rename(destination)
    except OSError:
        if not destination.is_dir():
            raise Fault(Cause.STORAGE) from None


def _delete_abandoned_scratch_folders(parent: Path) -> None:
    """Deletes what killed processes left behind."""
    for folder in parent.glob(f"{SCRATCH_PREFIX}*"):
        if folder.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
