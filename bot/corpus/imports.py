"""Phrases in bulk. They stay hidden while their import has a row in `imports`."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from bot.corpus import index, phrases
from bot.corpus.database import Db
from bot.records import Phrase

# A row's values and its entry in the index: all that can be worked out before taking the writer.
Prepared = tuple[tuple[Any, ...], str]

_COLUMNS = """
    source_key, target, source, source_language, target_language, origin, user, formality, created,
    direction, shown
"""


def prepare(chat: int, phrase: Phrase) -> Prepared:
    direction = phrases.direction(phrase.pair)
    shown = [[row.text, row.engines] for row in phrase.shown]
    values = (
        *(phrases.source_key(phrase.source), phrase.target, phrase.source, *phrase.pair),
        *(phrase.origin, phrase.user, phrase.formality, phrase.created, direction),
        json.dumps(shown, ensure_ascii=False) if shown else None,
    )
    return values, index.entry(chat, direction, phrase.source)


def begin(db: Db, chat: int) -> int:
    return db.execute("INSERT INTO imports (chat) VALUES (?)", (chat,)).lastrowid or 0


def add(db: Db, chat: int, number: int, batch: Sequence[Prepared]) -> int:
    """Stores those that the chat lacks, and says how many they were."""
    marks = ", ".join("?" * len(batch))
    stored = db.execute(
        f"""
        SELECT {_COLUMNS} FROM stored_phrases INDEXED BY phrases_by_source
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
        INSERT INTO stored_phrases (chat, import, {_COLUMNS})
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
