"""Clears the last copies of deleted rows from the database's files, while others keep writing.

`secure_delete` zeroes a row where it is. But when SQLite rebalances pages, it leaves copies of the
rows that it moves in each page's unallocated region: https://sqlite.org/fileformat2.html#b_tree_pages
Only `VACUUM` clears those, and all writes wait for it. So this zeroes them in the file itself.
SQLite never reads the region, so a crash at any point leaves the database as it was.
"""

import os
import struct
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from bot.errors import StarlingError
from bot.storage import schema
from bot.storage.connections import Connection, connect, explained_errors

READER_WAIT_SECONDS = 60
PAGES_PER_LOCK = 500
# Another write can swap the numbers of two pages, and so move one to where a pass has been.
PASSES = 2

_PAUSE_SECONDS = 0.03  # a waiting writer looks this often whether the lock is free
_CHECKPOINT_WAIT_MILLISECONDS = 20
# By a b-tree page's first byte. Any other page starts with 0 or 1: see `connections.MAX_PAGES`.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}


def scrub(path: Path) -> Generator[int, None, None]:
    """Yields the number of pages that each step has cleared.

    It needs a process of its own: closing the file drops all of a process's locks on it.
    """
    with (
        explained_errors(),
        path.open("r+b", buffering=0) as file,
        connect(path) as writer,
        connect(path) as checkpointer,
    ):
        (page_size,) = writer.execute("PRAGMA page_size").fetchone()
        scrubber = _Scrubber(file, page_size, writer, checkpointer)
        if writer.execute("PRAGMA auto_vacuum").fetchone() == (0,):
            for _ in range(PASSES):
                yield from scrubber.clear_pages()
        else:  # an operator's choice, which adds pages that look like b-tree pages
            writer.execute("VACUUM")
        scrubber.empty_log()


@dataclass(frozen=True, slots=True)
class _Scrubber:
    """The database file, and the two connections that keep SQLite away while it is changed."""

    file: BinaryIO
    page_size: int
    writer: Connection
    checkpointer: Connection

    def clear_pages(self) -> Iterator[int]:
        """Zeroes the unallocated region of each page, and yields how many each step cleared."""
        with self._file_to_itself():
            size = self.file.seek(0, os.SEEK_END)
        offsets = filter(self._leftovers, range(0, size, self.page_size))
        while batch := list(islice(offsets, PAGES_PER_LOCK)):
            with self._file_to_itself():
                for offset in batch:
                    if region := self._leftovers(offset):  # the page may have changed meanwhile
                        self.file.seek(offset + region.start)
                        self.file.write(bytes(len(region)))
            os.fsync(self.file)
            yield len(batch)
            time.sleep(_PAUSE_SECONDS)

    def empty_log(self) -> None:
        """Truncates the write-ahead log, which holds earlier versions of pages."""
        # Nobody can write while this waits for a reader, so each attempt must give up quickly.
        self.checkpointer.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MILLISECONDS}")
        for _ in _attempts():
            self._checkpoint("PASSIVE")
            if self._checkpoint("TRUNCATE"):
                return

    @contextmanager
    def _file_to_itself(self) -> Iterator[None]:
        """Holds the write lock with all of the log copied to the file, so that nothing changes."""
        for _ in _attempts():
            self._checkpoint("PASSIVE")  # does most of the copying while others can still write
            self.writer.execute("BEGIN IMMEDIATE")
            with self.writer:
                if self._checkpoint("PASSIVE"):
                    yield
                    # A commit makes other connections drop the pages that they have cached.
                    self.writer.execute(f"PRAGMA user_version = {schema.version(self.writer)}")
                    return

    def _checkpoint(self, mode: str) -> bool:
        """Copies the log to the file. Returns False if a reader or a writer prevents any of it."""
        query = f"PRAGMA wal_checkpoint({mode})"
        is_blocked, pages_in_log, pages_copied = self.checkpointer.execute(query).fetchone()
        return not is_blocked and pages_copied == pages_in_log

    def _leftovers(self, offset: int) -> range:
        """Returns the unallocated region of the page at the offset, unless it is all zeros."""
        self.file.seek(offset)
        page = self.file.read(self.page_size)
        region = unallocated_region(page)
        if page[region.start : region.stop] == bytes(len(region)):
            return range(0)
        return region


def unallocated_region(page: bytes) -> range:
    """Returns the bytes between a b-tree page's cell pointers and its cells.

    The range is empty for any other kind of page, and for one whose header is damaged.
    """
    if not page or page[0] not in _HEADER_BYTES:
        return range(0)
    header_bytes = _HEADER_BYTES[page[0]]
    cell_count, cells_start = struct.unpack_from(">HH", page, 3)
    pointers_end = header_bytes + 2 * cell_count
    if not pointers_end <= cells_start <= len(page):
        return range(0)
    pointers = struct.unpack_from(f">{cell_count}H", page, header_bytes)
    if min(pointers, default=cells_start) < cells_start:
        return range(0)
    return range(pointers_end, cells_start)


def _attempts() -> Iterator[None]:
    """Yields at short intervals, and raises an error once a reader has been in the way too long."""
    deadline = time.monotonic() + READER_WAIT_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(_PAUSE_SECONDS)
    raise StarlingError(
        "It is deleted, but a copy stays on disk while the database is being read. Ask again later."
    )
