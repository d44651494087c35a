"""Reads and writes SQLite files with the fields in `schema`, in tables `phrases` and `glossary`."""

import shutil
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from pydantic import Json

from bot.errors import FileWriteError
from bot.exchange.context import ReadContext
from bot.exchange.errors import MAX_RECORD_BYTES, MEGABYTE, UnreadableFileError
from bot.exchange.formats import schema
from bot.exchange.full_phrases import TermPhrase
from bot.records import Phrase

_TERM_COLUMNS = """
    id INTEGER PRIMARY KEY,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL
"""
_CREATE_PHRASES = f"""
    CREATE TABLE phrases ({_TERM_COLUMNS},
        origin TEXT NOT NULL,
        user INTEGER NOT NULL,
        formality TEXT NOT NULL,
        created TEXT NOT NULL,
        shown TEXT NOT NULL,
        contributors TEXT NOT NULL,
        deleted_rules TEXT NOT NULL
    )
"""
_INSERT_PHRASE = """
    INSERT INTO phrases VALUES (
        NULL, :source_language, :target_language, :source, :target, :origin, :user, :formality,
        :created, :shown, :contributors, :deleted_rules
    )
"""
_CREATE_GLOSSARY = f"CREATE TABLE IF NOT EXISTS glossary ({_TERM_COLUMNS})"
_INSERT_TERM = "INSERT INTO glossary VALUES (NULL, ?, ?, ?, ?)"
_JSON_COLUMNS = ("shown", "contributors", "deleted_rules")


class _PhraseRecord(schema.Record):
    """A record whose lists are stored as JSON text."""

    shown: Json[schema.ShownRows]
    contributors: Json[schema.Integers] = ()
    deleted_rules: Json[schema.Integers] = ()


class _TermRecord(schema.Record):
    glossary: bool = True


def read(stream: IO[bytes], context: ReadContext) -> Iterator[Phrase]:
    # SQLite needs a file, and the stream may be coming out of gzip.
    with TemporaryDirectory() as folder:
        path = Path(folder, "import")
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        try:
            with closing(_connect(f"{path.as_uri()}?immutable=1")) as db:
                db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES)
                db.execute("PRAGMA trusted_schema = OFF")
                if not _has_plain_table(db, "phrases"):
                    raise UnreadableFileError
                rows = _numbered_rows(db, "phrases", context)
                yield from schema.to_phrases(rows, _PhraseRecord.model_validate, context)
                if _has_plain_table(db, "glossary"):
                    rows = _numbered_rows(db, "glossary", context)
                    yield from schema.to_phrases(rows, _TermRecord.model_validate, context)
        except sqlite3.DatabaseError:
            raise UnreadableFileError from None


def write(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "export")
        try:
            with closing(_connect(path.as_uri())) as db:
                db.execute("PRAGMA journal_mode = OFF")
                db.execute("PRAGMA synchronous = OFF")
                db.execute(_CREATE_PHRASES)
                for batch in batches:
                    _insert(db, batch)
                    yield b""  # lets the caller show progress
                db.commit()
        except sqlite3.OperationalError as error:
            raise FileWriteError(OSError(str(error))) from None
        with path.open("rb") as file:
            while block := file.read(MEGABYTE):
                yield block


def _connect(uri: str) -> sqlite3.Connection:
    # Each step of a generator may run on another thread.
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _insert(db: sqlite3.Connection, batch: list[Phrase]) -> None:
    phrases = [each for each in batch if not isinstance(each, TermPhrase)]
    db.executemany(_INSERT_PHRASE, map(_column_values, phrases))
    if terms := [each for each in batch if isinstance(each, TermPhrase)]:
        db.execute(_CREATE_GLOSSARY)
        db.executemany(_INSERT_TERM, [(*term.pair, term.source, term.target) for term in terms])


def _column_values(phrase: Phrase) -> dict[str, Any]:
    fields = schema.to_fields(phrase)
    for column in _JSON_COLUMNS:
        # Most lists are empty, and the encoder is slow to start.
        fields[column] = schema.encode_json(fields[column]) if fields.get(column) else "[]"
    return fields


def _numbered_rows(
    db: sqlite3.Connection, table: str, context: ReadContext
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields the fields of each row with its number, and keeps the context's progress current."""
    (total,) = db.execute(f"SELECT count(*) FROM {table}").fetchone()
    rows = db.execute(f"SELECT * FROM {table} ORDER BY rowid")
    columns = [name for name, *_ in rows.description]
    for number, row in enumerate(rows, 1):
        context.progress = number / total
        yield number, dict(zip(columns, row, strict=True))


def _has_plain_table(db: sqlite3.Connection, name: str) -> bool:
    """Whether the file has a table of that name, without computed columns.

    Reading anything else would run the sender's SQL. This also refuses a backup, which holds
    every chat's phrases behind a view.
    """
    query = """
        SELECT 1 FROM pragma_table_list(?1) WHERE type = 'table'
        AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden)
    """
    return db.execute(query, (name,)).fetchone() is not None
