"""Links between words, kept in parts. A part is built out of sight and then shown at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.storage.database import Connection

NO_LIMIT = 2**63 - 1

Row = tuple[str, str, int, float, int, int, int]
_COLUMNS = "word, translation, uses, weight, word_uses, translation_uses, example"


class Part(NamedTuple):
    id: int
    first: int
    last: int
    size: int
    stale: bool  # its range has lost or gained phrases


def directions(db: Connection, chat: int) -> list[str]:
    """Those that the chat has phrases in, at one step of the index for each."""
    found = [""]
    query = "SELECT min(direction) FROM stored_phrases WHERE chat = ? AND direction > ?"
    while direction := db.execute(query, (chat, found[-1])).fetchone()[0]:
        found.append(direction)
    return found[1:]


def parts(db: Connection, chat: int, direction: str) -> list[Part]:
    """Newest first."""
    rows = db.execute(
        """
        SELECT id, first, last, size, stale FROM lexicon_parts
        WHERE chat = ? AND direction = ? AND state = 'ready' ORDER BY last DESC
        """,
        (chat, direction),
    )
    return list(map(Part._make, rows))


def between(
    db: Connection, chat: int, direction: str, after: int, before: int
) -> Iterator[tuple[int, str, str]]:
    """Id, source and target of the phrases between two ids, newest first."""
    return db.execute(
        """
        SELECT id, source, target FROM phrases
        WHERE chat = ? AND direction = ? AND id > ? AND id < ? ORDER BY id DESC
        """,
        (chat, direction, after, before),
    )


def begin(db: Connection, chat: int, direction: str, first: int, last: int, size: int) -> int:
    cursor = db.execute(
        """
        INSERT INTO lexicon_parts (chat, direction, first, last, size)
        SELECT id, ?, ?, ?, ? FROM chats WHERE id = ?
        """,
        (direction, first, last, size, chat),
    )
    return (cursor.lastrowid or 0) * cursor.rowcount


def add(db: Connection, part: int, backward: bool, links: Iterable[Row]) -> None:
    if db.execute("SELECT 1 FROM lexicon_parts WHERE id = ?", (part,)).fetchone():
        db.executemany(
            f"""
            INSERT INTO word_links (part, backward, {_COLUMNS})
            SELECT {part:d}, {backward:d}, ?, ?, ?, ?, ?, ?, id FROM stored_phrases WHERE id = ?
            """,
            links,
        )


def show(db: Connection, part: int) -> None:
    """Puts the part in place of all that overlap it, unless another was quicker."""
    if db.execute(
        "UPDATE lexicon_parts SET state = 'ready' WHERE id = ? AND state = 'building'", (part,)
    ).rowcount:
        db.execute(
            """
            UPDATE lexicon_parts AS old SET state = 'retired' FROM lexicon_parts AS new
            WHERE new.id = ? AND old.id != new.id
            AND (old.chat, old.direction) = (new.chat, new.direction)
            AND old.first <= new.last AND new.first <= old.last
            """,
            (part,),
        )


def outdated(db: Connection, chat: int, direction: str) -> list[int]:
    """The parts whose range no longer holds the phrases that they were built from."""
    rows = db.execute(
        """
        SELECT id FROM lexicon_parts AS part WHERE chat = ? AND direction = ?
        AND (stale OR size != (
            SELECT count(*) FROM phrases WHERE chat = part.chat AND direction = part.direction
            AND id BETWEEN part.first AND part.last
        ))
        """,
        (chat, direction),
    )
    return [part for (part,) in rows]


def retire(db: Connection, ids: Sequence[int]) -> None:
    db.executemany("UPDATE lexicon_parts SET state = 'retired' WHERE id = ?", [(n,) for n in ids])


def sweep(db: Connection, chat: int, limit: int) -> bool:
    """Deletes some of what is retired, and says whether there was any."""
    query = "SELECT id FROM lexicon_parts WHERE chat = ? AND state = 'retired'"
    if not (part := db.execute(query, (chat,)).fetchone()):
        return False
    deleted = db.execute(
        """
        DELETE FROM word_links WHERE (part, backward, word, translation) IN (
            SELECT part, backward, word, translation FROM word_links WHERE part = ? LIMIT ?
        )
        """,
        (*part, limit),
    )
    if deleted.rowcount < limit:
        db.execute("DELETE FROM lexicon_parts WHERE id = ?", part)
    return True


def links(db: Connection, part: int, backward: bool, word: str) -> list[Row]:
    return db.execute(
        f"SELECT {_COLUMNS} FROM word_links WHERE part = ? AND backward = ? AND word = ?",
        (part, backward, word),
    ).fetchall()


def words_used(db: Connection, part: int, backward: bool, share: float) -> list[str]:
    """The words that have one translation in this share of their uses."""
    rows = db.execute(
        """
        SELECT DISTINCT word FROM word_links
        WHERE part = ? AND backward = ? AND uses >= ? * word_uses
        """,
        (part, backward, share),
    )
    return [word for (word,) in rows]
