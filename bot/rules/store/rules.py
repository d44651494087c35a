"""Sentence and word rules, filed under hashes of their outlines."""

import json
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from bot.memory.store import phrases
from bot.records import Origin, Phrase
from bot.storage.database import Connection

_UNSTUDIED = """
    FROM phrases WHERE chat = ?1 AND direction = ?2 AND offer IS NULL
    AND id > coalesce((SELECT phrase FROM studied WHERE chat = ?1 AND direction = ?2), 0)
"""


class Stored(NamedTuple):
    key: int
    digest: int
    source: str
    target: str
    is_right: bool
    user: int | None
    formality: str | None
    phrase: int
    partner: int | None


class Filed(NamedTuple):
    digest: int
    source: str
    target: str
    is_right: bool
    origin: Origin  # of the phrase behind it


class Listed(NamedTuple):
    id: int
    direction: str
    source: str
    target: str
    right: int
    uses: int


def digest(*parts: str) -> int:
    return int.from_bytes(blake2b("\0".join(parts).encode(), digest_size=6).digest())


def add(db: Connection, chat: int, rules: Iterable[Stored]) -> None:
    """Leaves out what was deleted, and what comes from a phrase that has gone meanwhile."""
    db.executemany(
        f"""
        INSERT INTO rules (chat, {", ".join(Stored._fields)})
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10
        WHERE NOT EXISTS (SELECT 1 FROM deleted_rules WHERE chat = ?1 AND digest = ?3)
        AND EXISTS (SELECT 1 FROM stored_phrases WHERE id = ?9)
        AND (?10 IS NULL OR EXISTS (SELECT 1 FROM stored_phrases WHERE id = ?10))
        """,
        ((chat, *rule) for rule in rules),
    )


def exist(db: Connection, chat: int) -> bool:
    return bool(db.execute("SELECT 1 FROM rules WHERE chat = ? LIMIT 1", (chat,)).fetchone())


def keys_in_use(db: Connection, chat: int, keys: Iterable[int]) -> list[int]:
    rows = db.execute(
        """
        SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM rules WHERE chat = ? AND key = value)
        """,
        (json.dumps(list(keys)), chat),
    )
    return [key for (key,) in rows]


def filed(
    db: Connection, chat: int, key: int, user: int, formality: str, limit: int
) -> list[Filed]:
    """The latest rows under a key.

    Other people's rules and imported ones count only where the user has none of their own.
    """

    def latest(whose: str) -> list[Filed]:
        rows = db.execute(
            f"""
            SELECT digest, source, target, is_right,
                (SELECT origin FROM stored_phrases WHERE id = phrase)
            FROM (
                SELECT * FROM rules WHERE chat = ? AND key = ? AND {whose}
                ORDER BY user DESC, phrase DESC, id DESC LIMIT ?
            ) WHERE formality IS NULL OR formality = ?
            """,
            (chat, key, user, limit, formality),
        )
        return list(map(Filed._make, rows))

    own = latest("user = ?")
    if any(row.source for row in own):
        return own
    return own + [row for row in latest("user IS NOT ?") if row.source]


def count(db: Connection, chat: int) -> int:
    query = "SELECT count(DISTINCT digest) FROM rules WHERE chat = ? AND source != ''"
    return int(db.execute(query, (chat,)).fetchone()[0])


def listed(db: Connection, chat: int, offset: int, limit: int) -> list[Listed]:
    """Those from picks first, then the latest."""
    rows = db.execute(
        """
        SELECT rule.id, direction, rule.source, rule.target, rights, uses FROM (
            SELECT min(iif(source = '', NULL, id)) AS first, sum(is_right) AS rights,
                count(*) AS uses, max(user IS NOT NULL) AS picked, max(phrase) AS latest
            FROM rules WHERE chat = ? GROUP BY digest HAVING first IS NOT NULL
            ORDER BY picked DESC, latest DESC, first LIMIT ? OFFSET ?
        )
        JOIN rules AS rule ON rule.id = first JOIN stored_phrases ON stored_phrases.id = phrase
        ORDER BY picked DESC, latest DESC, first
        """,
        (chat, limit, offset),
    )
    return [Listed(*row) for row in rows]


def delete(db: Connection, chat: int, rule: int) -> bool:
    found = db.execute(
        "SELECT digest FROM rules WHERE chat = ? AND id = ?", (chat, rule)
    ).fetchone()
    if found:
        query = "DELETE FROM rules WHERE chat = ? AND digest = ? RETURNING phrase"
        ban(db, chat, found[0], [phrase for (phrase,) in db.execute(query, (chat, *found))])
    return bool(found)


def ban(db: Connection, chat: int, digest: int, teachers: Iterable[int]) -> None:
    rows = [(chat, digest, phrase) for phrase in teachers]
    db.executemany("INSERT OR IGNORE INTO deleted_rules VALUES (?, ?, ?)", rows)


def is_banned(db: Connection, chat: int, digest: int) -> bool:
    query = "SELECT 1 FROM deleted_rules WHERE chat = ? AND digest = ?"
    return bool(db.execute(query, (chat, digest)).fetchone())


def more_unstudied_than(db: Connection, chat: int, direction: str, pairs: int) -> bool:
    query = f"SELECT 1 {_UNSTUDIED} LIMIT 1 OFFSET ?3"
    return bool(db.execute(query, (chat, direction, pairs)).fetchone())


def unstudied(db: Connection, chat: int, direction: str, characters: int) -> list[Phrase]:
    """The latest imported phrases that have taught no rules yet, newest first."""
    rows = db.execute(
        f"SELECT {phrases.COLUMNS} {_UNSTUDIED} ORDER BY id DESC",
        (chat, direction),
    )
    found = []
    for phrase in map(phrases.from_columns, rows):
        found.append(phrase)
        # However short a phrase is, it costs about as much as this many characters.
        characters -= len(phrase.source.encode()) + len(phrase.target.encode()) + 40
        if characters < 0:
            break
    return found


def mark_studied(db: Connection, chat: int, direction: str, phrase: int) -> None:
    db.execute(
        "INSERT OR REPLACE INTO studied SELECT id, ?, ? FROM chats WHERE id = ?",
        (direction, phrase, chat),
    )
