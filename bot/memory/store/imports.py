"""The SQL that adds phrases in bulk. They stay hidden until their import has ended."""

from collections.abc import Hashable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.memory.store import traces, word_index
from bot.memory.store.phrases import VALUE_COLUMNS, VALUE_PLACEHOLDERS, Prepared, Values
from bot.storage.database import Connection


class Incoming(NamedTuple):
    """A phrase from a file that is ready to insert, with the rows of other tables that name it."""

    prepared: Prepared
    contributors: Sequence[int]
    deleted_rules: Sequence[int]


def begin(db: Connection, chat: int) -> int:
    """Starts an import into the chat, and returns its id."""
    return db.execute("INSERT INTO imports (chat) VALUES (?)", (chat,)).lastrowid or 0


def add(db: Connection, chat: int, import_id: int, batch: Sequence[Incoming]) -> int:
    """Stores the phrases of the batch that the chat lacks, and returns how many they were."""
    new = _unknown(db, chat, batch)
    db.executemany(
        f"""
        INSERT INTO stored_phrases (chat, import, {VALUE_COLUMNS})
        VALUES ({chat:d}, {import_id:d}, {VALUE_PLACEHOLDERS})
        """,
        (phrase.prepared.values for phrase in new),
    )
    (last_id,) = db.execute("SELECT last_insert_rowid()").fetchone()
    by_id = list(enumerate(new, last_id - len(new) + 1))
    word_index.add(db, ((id, phrase.prepared.index_entry) for id, phrase in by_id))
    traces.add_contributors(
        db, ((id, user) for id, phrase in by_id for user in phrase.contributors)
    )
    db.executemany(
        "INSERT OR IGNORE INTO deleted_rules (chat, digest, phrase) VALUES (?, ?, ?)",
        ((chat, digest, id) for id, phrase in by_id for digest in phrase.deleted_rules),
    )
    return len(new)


def end(db: Connection, chat: int) -> None:
    """Ends the chat's import, which makes whatever it has stored visible."""
    db.execute("DELETE FROM imports WHERE chat = ?", (chat,))


def unfinished(db: Connection) -> dict[int, int]:
    """Returns the id of each import that has begun and not ended, by its chat."""
    return dict(db.execute("SELECT chat, id FROM imports"))


def _unknown(db: Connection, chat: int, batch: Sequence[Incoming]) -> list[Incoming]:
    """Returns the phrases that are neither stored nor repeats of earlier ones in the batch."""
    placeholders = ", ".join("?" * len(batch))
    source_keys = [phrase.prepared.values.source_key for phrase in batch]
    targets = [phrase.prepared.values.target for phrase in batch]
    stored = db.execute(
        f"""
        SELECT {VALUE_COLUMNS} FROM stored_phrases INDEXED BY phrases_by_source
        WHERE chat = ? AND source_key IN ({placeholders}) AND target IN ({placeholders})
        """,
        [chat, *source_keys, *targets],
    )
    known: set[Hashable] = set()
    for values in map(Values._make, stored):
        known.update((_wording(values), _identity(values)))
    new = []
    for phrase in batch:
        identity = _identity(phrase.prepared.values)
        if identity not in known:
            known.update((_wording(phrase.prepared.values), identity))
            new.append(phrase)
    return new


def _wording(values: Values) -> Hashable:
    return values.source_language, values.target_language, values.source, values.target


def _identity(values: Values) -> Hashable:
    """Returns what makes two phrases the same. A pick can be repeated, so who and when count."""
    if values.origin == "import":
        return _wording(values)
    created = datetime.fromtimestamp(values.created, UTC)  # files hold whole microseconds
    return _wording(values), values.origin, values.user, values.formality, created
