"""Installs a model's folder completely or not at all."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SCRATCH_PREFIX = ".partial-"
ABANDONED_AFTER_SECONDS = 86_400


class ModelsFolderError(Exception):
    """The folder for models is full or can't be written."""


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a temporary folder inside `parent`, so that `install` is a single rename."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        _delete_abandoned_scratch_folders(parent)
        folder = Path(tempfile.mkdtemp(prefix=SCRATCH_PREFIX, dir=parent))
    except OSError:
        raise ModelsFolderError from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def install(finished: Path, destination: Path) -> None:
    """Moves a finished folder into place, unless another process has just done the same."""
    try:
        finished.rename(destination)
    except OSError:
        if not destination.is_dir():
            raise ModelsFolderError from None


def _delete_abandoned_scratch_folders(parent: Path) -> None:
    """Deletes what killed processes left behind."""
    for folder in parent.glob(f"{SCRATCH_PREFIX}*"):
        if folder.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
