"""Brings a database to the current format. Each format is a numbered folder of SQL files."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from bot.errors import StarlingError

MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(db: sqlite3.Connection, migrations: Path = MIGRATIONS) -> None:
    """Applies each migration that the database lacks, in a transaction of its own."""
    folders = {int(folder.name): folder for folder in migrations.glob("[0-9]*")}
    found, newest = version(db), max(folders)
    if found > newest:
        raise StarlingError(
            "This database is from a newer Starling (format {version}). Upgrade Starling.",
            version=found,
        )
    for number in range(found + 1, newest + 1):
        db.execute("BEGIN IMMEDIATE")
        with db:
            # Another process may have done it while this one waited for the lock.
            if version(db) < number:
                for statement in _statements(folders[number]):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")


def version(db: sqlite3.Connection) -> int:
    """Returns the number of the database's format, which is 0 for a new file."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _statements(folder: Path) -> Iterator[str]:
    """Yields a migration's statements singly: `executescript` would commit and drop the lock."""
    for file in sorted(folder.glob("*.sql")):
        statement = ""
        for line in file.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
