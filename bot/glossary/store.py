"""The SQL for a chat's glossary."""

import json
from collections.abc import Collection
from typing import Literal, NamedTuple

from bot.glossary import index_keys
from bot.records import Pair, Term
from bot.storage.database import Connection

KeyColumn = Literal["source_key", "target_key"]

_COLUMNS = "id, source_language, target_language, source, target"
_NO_LANGUAGES = ("", "")  # how the table spells "every pair"
_COMMON_KEY_ENTRIES = 50  # from here on keys count as equally common, which bounds the counting


class Entry(NamedTuple):
    """A term as a chat's glossary holds it."""

    id: int
    pair: Pair | None  # None for a do-not-translate word, which holds for every pair
    term: Term


def add(db: Connection, chat: int, pair: Pair | None, term: Term) -> Entry:
    """Stores the term. It takes the place and the id of one with the same source and pair."""
    identity = (chat, term.source.casefold(), *(pair or _NO_LANGUAGES))
    source_key = _rarest_key(db, chat, "source_key", term.source)
    target_key = _rarest_key(db, chat, "target_key", term.target)
    [(entry_id,)] = db.execute(
        """
        INSERT INTO glossary (
            chat, folded, source_language, target_language, source, target, source_key, target_key
        ) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET
            source = excluded.source, source_key = excluded.source_key,
            target = excluded.target, target_key = excluded.target_key
        RETURNING id
        """,
        (*identity, *term, source_key, target_key),
    )
    return Entry(entry_id, pair, term)


def find(db: Connection, chat: int, pair: Pair | None, source: str) -> Entry | None:
    """Returns the pair's entry with that source, in any case."""
    row = db.execute(
        f"""
        SELECT {_COLUMNS} FROM glossary
        WHERE chat = ? AND folded = ? AND source_language = ? AND target_language = ?
        """,
        (chat, source.casefold(), *(pair or _NO_LANGUAGES)),
    ).fetchone()
    return _entry(*row) if row else None


def with_keys(db: Connection, chat: int, column: KeyColumn, keys: Collection[str]) -> list[Entry]:
    """Returns the entries that are indexed under any of the keys, newest first."""
    rows = db.execute(
        f"""
        SELECT {_COLUMNS} FROM glossary
        WHERE chat = ? AND {column} IN (SELECT value FROM json_each(?))
        """,
        (chat, json.dumps(list(keys))),
    )
    return [_entry(*row) for row in sorted(rows, reverse=True)]


def alphabetical(db: Connection, chat: int, offset: int = 0, limit: int = -1) -> list[Entry]:
    """Returns the entries in the order of their sources: by default, all of them."""
    query = f"SELECT {_COLUMNS} FROM glossary WHERE chat = ? ORDER BY folded, id LIMIT ? OFFSET ?"
    return [_entry(*row) for row in db.execute(query, (chat, limit, offset))]


def is_empty(db: Connection, chat: int) -> bool:
    return db.execute("SELECT 1 FROM glossary WHERE chat = ? LIMIT 1", (chat,)).fetchone() is None


def count(db: Connection, chat: int) -> int:
    (entries,) = db.execute("SELECT count(*) FROM glossary WHERE chat = ?", (chat,)).fetchone()
    return int(entries)


def remove(db: Connection, chat: int, entry_id: int) -> Entry | None:
    """Removes the entry and returns it, if the chat has it."""
    query = f"DELETE FROM glossary WHERE chat = ? AND id = ? RETURNING {_COLUMNS}"
    rows = db.execute(query, (chat, entry_id)).fetchall()
    return _entry(*rows[0]) if rows else None


def remove_translations(db: Connection, chat: int, source: str) -> None:
    """Removes the entries that translate the source, in any pair."""
    query = "DELETE FROM glossary WHERE chat = ? AND folded = ? AND source_language != ''"
    db.execute(query, (chat, source.casefold()))


def _rarest_key(db: Connection, chat: int, column: KeyColumn, text: str) -> str:
    """Returns the text's least used key, so that a common word doesn't fetch many terms."""
    query = f"SELECT count(*) FROM (SELECT 1 FROM glossary WHERE chat = ? AND {column} = ? LIMIT ?)"

    def entries_under(key: str) -> int:
        (entries,) = db.execute(query, (chat, key, _COMMON_KEY_ENTRIES)).fetchone()
        return int(entries)

    return min(index_keys.for_term(text), key=entries_under)


def _entry(id: int, source_language: str, target_language: str, source: str, target: str) -> Entry:
    pair = Pair(source_language, target_language) if source_language else None
    return Entry(id, pair, Term(source, target))
