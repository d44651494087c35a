"""Migrations: a numbered folder of SQL files for each version, applied in one transaction."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from bot.notes import StarlingError

MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(db: sqlite3.Connection, migrations: Path = MIGRATIONS) -> None:
    folders = {int(folder.name): folder for folder in sorted(migrations.glob("[0-9]*"))}
    if (found := version(db)) > max(folders):
        raise StarlingError(
            "This database is from a newer Starling (format {version}). Upgrade Starling.",
            version=found,
        )
    for number in range(found + 1, max(folders) + 1):
        db.execute("BEGIN IMMEDIATE")
        with db:
            # Another process may have done it while this one waited for the lock.
            if version(db) < number:
                for statement in _statements(folders[number]):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _statements(folder: Path) -> Iterator[str]:
    """`executescript` would commit first, and so give up the lock."""
    for file in sorted(folder.glob("*.sql")):
        statement = ""
        for line in file.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
