"""Files on their way from and to Telegram."""

import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from telegram import Document, VideoNote, Voice

from bot.errors import StarlingError
from bot.settings import Settings
from bot.telegram.turn import Turn

MEGABYTE = 1_000_000
DOWNLOAD_BYTES = 20 * 1024 * 1024
UPLOAD_BYTES = 50 * MEGABYTE


@contextmanager
def scratch(settings: Settings) -> Iterator[Path]:
    """In the data folder, which only its owner can read and which is not held in memory."""
    _root(settings).mkdir(mode=0o700, exist_ok=True)
    with TemporaryDirectory(dir=_root(settings)) as folder:
        yield Path(folder)


def clear_scratch(settings: Settings) -> None:
    """Removes what a crash left."""
    shutil.rmtree(_root(settings), ignore_errors=True)


@asynccontextmanager
async def downloaded(turn: Turn, attachment: Document | Voice | VideoNote) -> AsyncIterator[Path]:
    if (attachment.file_size or 0) > DOWNLOAD_BYTES:
        raise StarlingError(
            "Telegram gives bots no file over 20 MB. Compress it with gzip, or split it."
        )
    with scratch(turn.service.settings) as folder:
        file = await attachment.get_file()
        yield await file.download_to_drive(folder / "upload")


async def upload(turn: Turn, path: Path) -> None:
    with path.open("rb") as file:
        await turn.app.bot.send_document(
            turn.chat_id, file, filename=path.name, message_thread_id=turn.topic
        )


def _root(settings: Settings) -> Path:
    return settings.data_dir / "scratch"
