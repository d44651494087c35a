"""Holds files on their way from and to Telegram, within its limits on their size."""

import asyncio
import logging
import os
import shutil
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from telegram import Document, VideoNote, Voice
from telegram.error import BadRequest, TelegramError

from bot.errors import FileWriteError, StarlingError, StorageError
from bot.notes import Note
from bot.settings import Settings
from bot.telegram.delivery.pacing import retry_pauses
from bot.telegram.transport import FILE_TIMEOUT_SECONDS

log = logging.getLogger(__name__)

DOWNLOAD_ATTEMPTS = 5
MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024
MAX_UPLOAD_BYTES = 50_000_000
ZIP_HEADER_BYTES = 1000  # room for the headers of one file in an archive
# The largest file that can be sent even inside an archive.
MAX_EXPORT_BYTES = MAX_UPLOAD_BYTES - ZIP_HEADER_BYTES

_TOO_LARGE = Note("Telegram gives bots no file over 20 MB. Compress it with gzip, or split it.")
_NOT_FETCHED = Note("I can't get that file from Telegram. Try again, or tell the bot's operator.")


@contextmanager
def scratch_folder(settings: Settings) -> Iterator[Path]:
    """Yields a temporary folder inside the data folder, which is private and on a real disk."""
    root = _scratch_root(settings)
    try:
        root.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=root) as folder:
            yield Path(folder)
    # The database is on the same disk, so the operator must hear of these.
    except OSError as error:
        raise StorageError(FileWriteError(error).note) from None
    except FileWriteError as error:
        raise StorageError(error.note) from None


def clear_scratch(settings: Settings) -> None:
    """Removes the temporary folders that a crash left behind."""
    shutil.rmtree(_scratch_root(settings), ignore_errors=True)


@asynccontextmanager
async def download(
    attachment: Document | Voice | VideoNote, settings: Settings
) -> AsyncIterator[Path]:
    """Yields the path of the attachment's content. A download is deleted after the block."""
    location = await _locate(attachment)
    if Path(location).is_absolute():  # on the disk of a self-hosted server that runs with --local
        if not os.access(location, os.R_OK):
            # The path is not logged, because it holds the token.
            log.error("The Bot API server's files can't be read. Share its --dir with Starling.")
            raise StarlingError(_NOT_FETCHED)
        yield Path(location)
        return
    if (attachment.file_size or 0) > MAX_DOWNLOAD_BYTES:
        raise StarlingError(_TOO_LARGE)
    content = await _fetch(attachment, location)
    with scratch_folder(settings) as folder:
        path = folder / "upload"
        await asyncio.to_thread(path.write_bytes, content)
        yield path


def write_archives(paths: list[Path], folder: Path) -> list[Path]:
    """Packs files from `folder` into zip archives that Telegram accepts, and returns those."""
    remaining = deque(paths)
    archives: list[Path] = []
    while remaining:
        archives.append(folder / f"starling_all_{len(archives) + 1}.zip")
        room = MAX_EXPORT_BYTES
        with ZipFile(archives[-1], "w", ZIP_DEFLATED) as archive:
            while remaining and remaining[0].stat().st_size <= room:
                path = remaining.popleft()
                archive.write(path, path.relative_to(folder))
                room -= archive.infolist()[-1].compress_size + ZIP_HEADER_BYTES
    return archives


async def _locate(attachment: Document | Voice | VideoNote) -> str:
    """Returns the attachment's path on the server."""
    try:
        # `Bot.get_file` would turn an absolute path that it can't read into a URL. A self-hosted
        # server answers only when it has the whole file.
        file = await attachment.get_bot().do_api_request(
            "getFile", {"file_id": attachment.file_id}, read_timeout=FILE_TIMEOUT_SECONDS
        )
    except BadRequest as error:
        if "too big" in error.message:
            raise StarlingError(_TOO_LARGE) from None
        raise
    return str(file["file_path"])


async def _fetch(attachment: Document | Voice | VideoNote, location: str) -> bytes:
    bot = attachment.get_bot()
    pauses = retry_pauses()
    for attempt in range(DOWNLOAD_ATTEMPTS):
        if attempt:
            await asyncio.sleep(next(pauses))
        with suppress(TelegramError):
            content = await bot.request.retrieve(f"{bot.base_file_url}/{quote(location)}")
            if attachment.file_size in (None, len(content)):  # and so not a proxy's error page
                return content
    log.error("A file can't be downloaded. A self-hosted Bot API server must run with --local.")
    raise StarlingError(_NOT_FETCHED)


def _scratch_root(settings: Settings) -> Path:
    return settings.data_dir / "scratch"
