"""The SQL for the lexicon's parts and their links.

A part is `building`, then `ready`, then `retired`. Lookups see only those that are ready, so
links can be written and deleted in small steps.
"""

from collections.abc import Iterable, Iterator, Sequence

from bot.lexicon.extraction import PhraseTexts
from bot.lexicon.links import Link
from bot.lexicon.parts import ABOVE_ALL_IDS, Part
from bot.storage.database import Connection

_LINK_COLUMNS = "word, translation, uses, weight, word_uses, translation_uses, example"


def directions(db: Connection, chat: int) -> list[str]:
    """Returns the directions in which the chat has phrases, with one step of the index for each."""
    query = "SELECT min(direction) FROM stored_phrases WHERE chat = ? AND direction > ?"
    found: list[str] = []
    direction = ""
    while True:
        (direction,) = db.execute(query, (chat, direction)).fetchone()
        if not direction:
            return found
        found.append(direction)


def phrases_between(
    db: Connection, chat: int, direction: str, after: int = 0, before: int = ABOVE_ALL_IDS
) -> Iterator[PhraseTexts]:
    """Yields the phrases whose ids are strictly between two others, newest first."""
    rows = db.execute(
        """
        SELECT id, source, target FROM phrases
        WHERE chat = ? AND direction = ? AND id > ? AND id < ? ORDER BY id DESC
        """,
        (chat, direction, after, before),
    )
    return map(PhraseTexts._make, rows)


def ready_parts(db: Connection, chat: int, direction: str) -> list[Part]:
    """Returns the parts that lookups use, newest first."""
    rows = db.execute(
        """
        SELECT id, first, last, size, stale FROM lexicon_parts
        WHERE chat = ? AND direction = ? AND state = 'ready' ORDER BY last DESC
        """,
        (chat, direction),
    )
    return [Part(*row) for row in rows]


def begin_part(
    db: Connection, chat: int, direction: str, phrases: Sequence[PhraseTexts]
) -> int | None:
    """Adds a part for phrases that come newest first. Returns its id, unless the chat is gone."""
    newest, oldest = phrases[0], phrases[-1]
    cursor = db.execute(
        """
        INSERT INTO lexicon_parts (chat, direction, first, last, size)
        SELECT id, ?, ?, ?, ? FROM chats WHERE id = ?
        """,
        (direction, oldest.id, newest.id, len(phrases), chat),
    )
    return cursor.lastrowid if cursor.rowcount else None


def add_links(db: Connection, part: int, backward: bool, links: Iterable[Link]) -> None:
    """Adds the links, except where the part or the example has been deleted meanwhile."""
    if db.execute("SELECT 1 FROM lexicon_parts WHERE id = ?", (part,)).fetchone():
        db.executemany(
            f"""
            INSERT INTO word_links (part, backward, {_LINK_COLUMNS})
            SELECT {part:d}, {backward:d}, ?, ?, ?, ?, ?, ?, id FROM stored_phrases WHERE id = ?
            """,
            links,
        )


def finish_part(db: Connection, part: int) -> None:
    """Makes the part ready and retires all that overlap it, unless another has retired it first."""
    query = "UPDATE lexicon_parts SET state = 'ready' WHERE id = ? AND state = 'building'"
    if db.execute(query, (part,)).rowcount:
        db.execute(
            """
            UPDATE lexicon_parts AS old SET state = 'retired' FROM lexicon_parts AS new
            WHERE new.id = ? AND old.id != new.id
            AND (old.chat, old.direction) = (new.chat, new.direction)
            AND old.first <= new.last AND new.first <= old.last
            """,
            (part,),
        )


def outdated_parts(db: Connection, chat: int, direction: str) -> list[int]:
    """Returns the ids of the parts whose range has lost or gained phrases."""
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


def retire_parts(db: Connection, parts: Iterable[int]) -> None:
    query = "UPDATE lexicon_parts SET state = 'retired' WHERE id = ?"
    db.executemany(query, [(part,) for part in parts])


def delete_some_retired(db: Connection, chat: int, limit: int) -> bool:
    """Deletes up to `limit` links of a retired part, and returns whether there was such a part."""
    query = "SELECT id FROM lexicon_parts WHERE chat = ? AND state = 'retired'"
    row = db.execute(query, (chat,)).fetchone()
    if not row:
        return False
    (part,) = row
    deleted = db.execute(
        """
        DELETE FROM word_links WHERE (part, backward, word, translation) IN (
            SELECT part, backward, word, translation FROM word_links WHERE part = ? LIMIT ?
        )
        """,
        (part, limit),
    )
    if deleted.rowcount < limit:
        db.execute("DELETE FROM lexicon_parts WHERE id = ?", (part,))
    return True


def links(db: Connection, part: int, backward: bool, word: str) -> list[Link]:
    """Returns a word's links in one part. If `backward`, the word is from the phrases' targets."""
    query = f"SELECT {_LINK_COLUMNS} FROM word_links WHERE part = ? AND backward = ? AND word = ?"
    return [Link(*row) for row in db.execute(query, (part, backward, word))]


def consistent_words(db: Connection, part: int, backward: bool, min_share: float) -> list[str]:
    """Returns the words that have one translation in at least that share of their uses."""
    rows = db.execute(
        """
        SELECT DISTINCT word FROM word_links
        WHERE part = ? AND backward = ? AND uses >= ? * word_uses
        """,
        (part, backward, min_share),
    )
    return [word for (word,) in rows]
