"""Phrases in bulk. They stay hidden while their import has a row in `imports`."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from bot.corpus import index
from bot.corpus.database import Db
from bot.corpus.phrases import PREPARED_COLUMNS, Prepared


def begin(db: Db, chat: int) -> int:
    return db.execute("INSERT INTO imports (chat) VALUES (?)", (chat,)).lastrowid or 0


def add(db: Db, chat: int, number: int, batch: Sequence[Prepared]) -> int:
    """Stores those that the chat lacks, and says how many they were."""
    marks = ", ".join("?" * len(batch))
    stored = db.execute(
        f"""
        SELECT {PREPARED_COLUMNS} FROM stored_phrases INDEXED BY phrases_by_source
        WHERE chat = ? AND source_key IN ({marks}) AND target IN ({marks})
        """,
        [chat, *(values[0] for values, _ in batch), *(values[1] for values, _ in batch)],
    )
    known = {key for values in stored for key in _identities(values)}
    new = []
    for values, entry in batch:
        identities = _identities(values)
        if identities[-1] not in known:
            known.update(identities)
            new.append((values, entry))
    db.executemany(
        f"""
        INSERT INTO stored_phrases (chat, import, {PREPARED_COLUMNS})
        VALUES ({chat:d}, {number:d}, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """,
        (values for values, _ in new),
    )
    (last,) = db.execute("SELECT last_insert_rowid()").fetchone()
    index.add(db, enumerate((entry for _, entry in new), last - len(new) + 1))
    return len(new)


def end(db: Db, chat: int) -> None:
    """Shows whatever the chat's import has stored."""
    db.execute("DELETE FROM imports WHERE chat = ?", (chat,))


def unfinished(db: Db) -> dict[int, int]:
    """The number of each chat's import, if it has one."""
    return dict(db.execute("SELECT chat, id FROM imports"))


def _identities(values: Sequence[Any]) -> tuple[tuple[Any, ...], ...]:
    """What makes two phrases the same. A pick can be repeated, so who made it when counts too."""
    wording = tuple(values[1:5])
    if values[5] == "import":
        return (wording,)
    # Files hold times to the microsecond.
    return wording, (*values[1:8], datetime.fromtimestamp(values[8], UTC))
