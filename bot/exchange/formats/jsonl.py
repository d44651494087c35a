"""JSON Lines and SQLite, the two formats that hold all of a pick, and so restore the ranking."""

import json
import shutil
import sqlite3
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated, Any

from pydantic import AliasChoices, BaseModel, Field, Json, ValidationError

from bot.exchange.formats import decoding
from bot.exchange.formats.reading import MAX_RECORD_BYTES, MEGABYTE, Reading, damaged, unreadable
from bot.records import Formality, Origin, Phrase, Row

_FIELDS = (
    *("source_language", "target_language", "source", "target"),
    *("origin", "user", "formality", "created", "shown"),
)
_TABLE = """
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
_encode = json.JSONEncoder(ensure_ascii=False).encode
# Some readers of JSON Lines take these for the end of a line.
_LINE_ENDS = "\x85\u2028\u2029"


class _Row(BaseModel):
    text: str
    engines: Annotated[tuple[Annotated[str, Field(max_length=200)], ...], Field(max_length=200)]


class _Record(BaseModel):
    source_language: str = Field("", validation_alias=AliasChoices("source_language", "from"))
    target_language: str = Field("", validation_alias=AliasChoices("target_language", "to"))
    source: str
    target: str
    origin: Origin = "import"
    user: Annotated[int, Field(ge=-(2**63), lt=2**63)] | None = None
    formality: Formality = "default"
    created: Annotated[datetime, Field(ge=datetime(1970, 1, 1), lt=datetime(3000, 1, 1))] | None = (
        None
    )
    shown: Annotated[list[_Row], Field(max_length=200)] = Field(default_factory=list)


class _Stored(_Record):
    shown: Json[Annotated[list[_Row], Field(max_length=200)]]


def read_lines(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    reading.encoding = reading.encoding or decoding.encoding(stream)
    lines = enumerate(decoding.lines(stream, reading), 1)
    filled = ((number, line) for number, line in lines if not line.isspace())
    return _phrases(filled, _Record.model_validate_json, reading)


def write_lines(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    for batch in batches:
        text = "".join(_encode(dict(zip(_FIELDS, _values(p), strict=True))) + "\n" for p in batch)
        for character in _LINE_ENDS:
            text = text.replace(character, f"\\u{ord(character):04x}")
        yield text.encode()


def read_database(stream: IO[bytes], reading: Reading) -> Iterator[Phrase]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "import")
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        try:
            with closing(_connect(f"{path.as_uri()}?immutable=1")) as db:
                yield from _phrases(_stored(db, reading), _Stored.model_validate, reading)
        except sqlite3.DatabaseError:
            raise unreadable() from None


def write_database(batches: Iterable[list[Phrase]]) -> Generator[bytes, None, None]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "export")
        with closing(_connect(path.as_uri())) as db, db:
            db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {_TABLE}")
            for batch in batches:
                db.executemany(
                    f"INSERT INTO phrases VALUES (NULL{', ?' * len(_FIELDS)})",
                    (
                        (*rest, _encode(shown) if shown else "[]")
                        for *rest, shown in map(_values, batch)
                    ),
                )
                yield b""  # lets the caller see progress
        with path.open("rb") as file:
            while chunk := file.read(MEGABYTE):
                yield chunk


def _connect(uri: str) -> sqlite3.Connection:
    """A generator's steps may each run on another thread."""
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _values(phrase: Phrase) -> tuple[Any, ...]:
    return (
        *(*phrase.pair, phrase.source, phrase.target, phrase.origin, phrase.user, phrase.formality),
        datetime.fromtimestamp(phrase.created, UTC).isoformat(),
        [{"text": row.text, "engines": row.labels} for row in phrase.shown],
    )


def _stored(db: sqlite3.Connection, reading: Reading) -> Iterator[tuple[int, dict[str, Any]]]:
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_RECORD_BYTES)
    db.execute("PRAGMA trusted_schema = OFF")
    # A view or a computed column would run the sender's SQL. A backup, with every chat, has a view.
    plain = """
        SELECT 1 FROM pragma_table_list('phrases') WHERE type = 'table'
        AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo('phrases') WHERE hidden)
    """
    if not db.execute(plain).fetchone():
        raise unreadable()
    (total,) = db.execute("SELECT count(*) FROM phrases").fetchone()
    rows = db.execute(f"SELECT {', '.join(_FIELDS)} FROM phrases ORDER BY rowid")
    for number, row in enumerate(rows, 1):
        reading.done = number / total
        yield number, dict(zip(_FIELDS, row, strict=True))


def _phrases(
    records: Iterable[tuple[int, Any]], validate: Callable[[Any], _Record], reading: Reading
) -> Iterator[Phrase]:
    for reading.line, raw in records:
        try:
            record = validate(raw)
        except ValidationError as error:
            first = error.errors()[0]
            raise damaged(
                reading.line, ": ".join([*map(str, first["loc"]), first["msg"]])
            ) from None
        stated = record.source_language, record.target_language
        if pair := reading.stated(*(stated if any(stated) else reading.pair or stated)):
            user = reading.user if record.user is None else record.user
            shown = tuple(Row.from_labels(row.text, row.engines) for row in record.shown)
            # Only its time tells a pick from a repeat of it.
            origin = record.origin if record.created else "import"
            phrase = Phrase(
                pair, record.source, record.target, origin, user, record.formality, shown
            )
            if when := record.created:
                phrase.created = (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp()
            yield phrase
