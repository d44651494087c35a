"""Holds files on their way from and to Telegram, within its limits on their size."""

import shutil
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from telegram import Document, VideoNote, Voice

from bot.errors import StarlingError
from bot.settings import Settings

MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024
MAX_UPLOAD_BYTES = 50_000_000
ZIP_HEADER_BYTES = 1000  # room for the headers of one file in an archive
# The largest file that can be sent even inside an archive.
MAX_EXPORT_BYTES = MAX_UPLOAD_BYTES - ZIP_HEADER_BYTES


@contextmanager
def scratch_folder(settings: Settings) -> Iterator[Path]:
    """Yields a temporary folder inside the data folder, which is private and on a real disk."""
    root = _scratch_root(settings)
    root.mkdir(mode=0o700, exist_ok=True)
    with TemporaryDirectory(dir=root) as folder:
        yield Path(folder)


def clear_scratch(settings: Settings) -> None:
    """Removes the temporary folders that a crash left behind."""
    shutil.rmtree(_scratch_root(settings), ignore_errors=True)


@asynccontextmanager
async def download(
    attachment: Document | Voice | VideoNote, settings: Settings
) -> AsyncIterator[Path]:
    """Downloads the attachment and yields its path. The file is deleted after the block."""
    if (attachment.file_size or 0) > MAX_DOWNLOAD_BYTES:
        raise StarlingError(
            "Telegram gives bots no file over 20 MB. Compress it with gzip, or split it."
        )
    with scratch_folder(settings) as folder:
        file = await attachment.get_file()
        yield await file.download_to_drive(folder / "upload")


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


def _scratch_root(settings: Settings) -> Path:
    return settings.data_dir / "scratch"
