"""A copy of the whole database."""

from pathlib import Path

from bot.corpus.database import Db


def copy(db: Db, path: Path) -> None:
    """Writes one snapshot, without any deleted row, to an empty file. Writers carry on."""
    db.commit()  # VACUUM takes its own snapshot
    db.execute("VACUUM INTO ?", (str(path),))
