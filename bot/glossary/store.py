"""The SQL for a chat's glossary."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from bot.records import Pair, Term
from bot.storage.database import Connection

KeyColumn = Literal["source_key", "target_key"]

_COLUMNS = "id, source_language, target_language, source, target"
_NO_LANGUAGES = ("", "")  # how the table spells "every pair"
_ENCODED_COLUMNS = (
    "folded",
    "source_language",
    "target_language",
    "source",
    "target",
    "source_key",
    "target_key",
)
# The terms that `encode` returned, as a table `new`. With a statement for each term, the writer
# would wait for the interpreter each time.
_NEW_TERMS = "new AS NOT MATERIALIZED (SELECT {} FROM json_each(:terms))".format(
    ", ".join(f"json_extract(value, '$[{n}]') AS {name}" for n, name in enumerate(_ENCODED_COLUMNS))
)


class Entry(NamedTuple):
    """A term as a chat's glossary holds it."""

    id: int
    pair: Pair | None  # None for a do-not-translate word, which holds for every pair
    term: Term


class IndexedTerm(NamedTuple):
    """A term that is ready to store, with the key that each side is found by."""

    pair: Pair | None
    term: Term
    source_key: str
    target_key: str


def encode(terms: Iterable[IndexedTerm]) -> str:
    """Returns the terms as `add` takes them. This needs no connection, and so no lock."""
    rows = [
        (term.source.casefold(), *(pair or _NO_LANGUAGES), *term, source_key, target_key)
        for pair, term, source_key, target_key in terms
    ]
    return json.dumps(rows, ensure_ascii=False)


def add(db: Connection, chat: int, encoded_terms: str) -> int:
    """Stores terms, and returns how many are new or changed.

    Each takes the place and the id of one with the same source and pair. A translation takes
    precedence over a do-not-translate word, so adding such a word removes older translations.
    """
    values = {"chat": chat, "terms": encoded_terms}
    db.execute(
        f"""
        WITH {_NEW_TERMS} DELETE FROM glossary WHERE chat = :chat AND source_language != ''
        AND folded IN (SELECT folded FROM new WHERE source_language = '')
        AND json_array(folded, source_language, target_language) NOT IN (
            SELECT json_array(folded, source_language, target_language) FROM new
        )
        """,
        values,
    )
    return db.execute(
        f"""
        INSERT INTO glossary (chat, {", ".join(_ENCODED_COLUMNS)})
        WITH {_NEW_TERMS} SELECT :chat, * FROM new WHERE true
        ON CONFLICT DO UPDATE SET
            source = excluded.source, source_key = excluded.source_key,
            target = excluded.target, target_key = excluded.target_key
        WHERE (source, target) != (excluded.source, excluded.target)
        """,
        values,
    ).rowcount


def key_uses(db: Connection, chat: int, column: KeyColumn) -> Counter[str]:
    """Returns how many entries are indexed under each key."""
    (uses,) = db.execute(
        f"""
        SELECT json_group_object(key, entries) FROM (
            SELECT {column} AS key, count(*) AS entries FROM glossary WHERE chat = ? GROUP BY key
        )
        """,
        (chat,),
    ).fetchone()
    return Counter(json.loads(uses))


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
    # All in one result row: for each row fetched, this thread waits for the interpreter.
    (rows,) = db.execute(
        f"""
        SELECT json_group_array(json_array({_COLUMNS})) FROM glossary
        WHERE chat = ? AND {column} IN (SELECT value FROM json_each(?))
        """,
        (chat, json.dumps(list(keys))),
    ).fetchone()
    return [_entry(*row) for row in sorted(json.loads(rows), reverse=True)]


def oldest_first(db: Connection, chat: int) -> list[Entry]:
    query = f"SELECT {_COLUMNS} FROM glossary WHERE chat = ? ORDER BY id"
    return [_entry(*row) for row in db.execute(query, (chat,))]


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


def _entry(id: int, source_language: str, target_language: str, source: str, target: str) -> Entry:
    pair = Pair(source_language, target_language) if source_language else None
    return Entry(id, pair, Term(source, target))
