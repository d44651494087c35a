"""The SQL that adds phrases in bulk. They stay hidden until their import has ended."""

from collections.abc import Hashable, Sequence
from datetime import UTC, datetime

from bot.memory.store import word_index
from bot.memory.store.phrases import VALUE_COLUMNS, VALUE_PLACEHOLDERS, Prepared, Values
from bot.storage.database import Connection


def begin(db: Connection, chat: int) -> int:
    """Starts an import into the chat, and returns its id."""
    return db.execute("INSERT INTO imports (chat) VALUES (?)", (chat,)).lastrowid or 0


def add(db: Connection, chat: int, import_id: int, batch: Sequence[Prepared]) -> int:
    """Stores the phrases of the batch that the chat lacks, and returns how many they were."""
    new = _unknown(db, chat, batch)
    db.executemany(
        f"""
        INSERT INTO stored_phrases (chat, import, {VALUE_COLUMNS})
        VALUES ({chat:d}, {import_id:d}, {VALUE_PLACEHOLDERS})
        """,
        (phrase.values for phrase in new),
    )
    (last_id,) = db.execute("SELECT last_insert_rowid()").fetchone()
    first_id = last_id - len(new) + 1
    word_index.add(db, enumerate((phrase.index_entry for phrase in new), first_id))
    return len(new)


def end(db: Connection, chat: int) -> None:
    """Ends the chat's import, which makes whatever it has stored visible."""
    db.execute("DELETE FROM imports WHERE chat = ?", (chat,))


def unfinished(db: Connection) -> dict[int, int]:
    """Returns the id of each import that has begun and not ended, by its chat."""
    return dict(db.execute("SELECT chat, id FROM imports"))


def _unknown(db: Connection, chat: int, batch: Sequence[Prepared]) -> list[Prepared]:
    """Returns the phrases that are neither stored nor repeats of earlier ones in the batch."""
    placeholders = ", ".join("?" * len(batch))
    source_keys = [phrase.values.source_key for phrase in batch]
    targets = [phrase.values.target for phrase in batch]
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
        identity = _identity(phrase.values)
        if identity not in known:
            known.update((_wording(phrase.values), identity))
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
