"""Writes a file that the user named, so that a failure leaves an older one as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import StarlingError


@contextmanager
def atomic_output(path: Path, database: Path) -> Iterator[Path]:
    """Yields a private temporary file, which replaces `path` if the block succeeds."""
    from tempfile import mkstemp

    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or a device
        return
    path = path.resolve()
    if str(path) in (f"{database.resolve()}{ending}" for ending in ("", "-wal", "-shm")):
        raise StarlingError("That file is the database itself. Choose another.")
    descriptor, name = mkstemp(dir=path.parent, prefix=".starling-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield draft
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
