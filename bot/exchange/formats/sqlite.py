"""Reads and writes SQLite files that have one table, `phrases`, with the fields in `schema`."""

import shutil
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from pydantic import Json

from bot.exchange.context import ReadContext
from bot.exchange.errors import MAX_RECORD_BYTES, MEGABYTE, UnreadableFileError
from bot.exchange.formats import schema
from bot.records import Phrase

_COLUMNS = tuple(schema.Record.model_fields)
_CREATE_TABLE = """
    CREATE TABLE phrases (
        id INTEGER PRIMARY KEY,
        source_language TEXT NOT NULL,
        target_language TEXT NOT NULL,
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        origin TEXT NOT NULL,
        user INTEGER NOT NULL,
        formality TEXT NOT NULL,
        created TEXT NOT NULL,
        shown TEXT NOT NULL
    )
"""
_INSERT = f"INSERT INTO phrases ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' for _ in _COLUMNS)})"


class _TableRecord(schema.Record):
    """A record whose list of rows is stored as JSON text."""

    shown: Json[schema.ShownRows]


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    # SQLite needs a file, and the stream may be coming out of gzip.
    with TemporaryDirectory() as folder:
        path = Path(folder, "import")
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        try:
            with closing(_connect(f"{path.as_uri()}?immutable=1")) as db:
                rows = _numbered_rows(db, context)
                yield from schema.to_phrases(rows, _TableRecord.model_validate, context)
        except sqlite3.DatabaseError:
            raise UnreadableFileError from None


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "export")
        with closing(_connect(path.as_uri())) as db:
            db.execute("PRAGMA journal_mode = OFF")
            db.execute("PRAGMA synchronous = OFF")
            db.execute(_CREATE_TABLE)
            for batch in batches:
                db.executemany(_INSERT, map(_column_values, batch))
                yield b""  # lets the caller show progress
            db.commit()
        with path.open("rb") as file:
            while block := file.read(MEGABYTE):
                yield block


def _connect(uri: str) -> sqlite3.Connection:
    # Each step of a generator may run on another thread.
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _column_values(phrase: Phrase) -> tuple[Any, ...]:
    fields = schema.to_fields(phrase)
    # Most phrases have no rows, and the encoder is slow to start.
    fields["shown"] = schema.encode_json(fields["shown"]) if phrase.shown else "[]"
    return tuple(fields.values())


def _numbered_rows(
    db: sqlite3.Connection, context: ReadContext
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields the fields of each row with its number, and keeps the context's progress current."""
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES)
    db.execute("PRAGMA trusted_schema = OFF")
    if not _has_plain_table(db):
        raise UnreadableFileError
    (total,) = db.execute("SELECT count(*) FROM phrases").fetchone()
    rows = db.execute(f"SELECT {', '.join(_COLUMNS)} FROM phrases ORDER BY rowid")
    for number, row in enumerate(rows, 1):
        context.progress = number / total
        yield number, dict(zip(_COLUMNS, row, strict=True))


def _has_plain_table(db: sqlite3.Connection) -> bool:
    """Whether `phrases` is a table without computed columns.

    Reading anything else would run the sender's SQL. This also refuses a backup, which holds
    every chat's phrases behind a view.
    """
    query = """
        SELECT 1 FROM pragma_table_list('phrases') WHERE type = 'table'
        AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo('phrases') WHERE hidden)
    """
    return db.execute(query).fetchone() is not None
