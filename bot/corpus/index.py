"""Finds the stored sources that share words with a text, at a cost that the corpus can't raise."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable

from bot.corpus.database import Db
from bot.text.words import words

WORDS_ASKED = 12
HITS_PER_WORD = 8


def entry(chat: int, direction: str, source: str) -> str:
    """The source's words as hashes, which differ from chat to chat."""
    return " ".join(_hashes(chat, direction, words(source.casefold())))


def add(db: Db, entries: Iterable[tuple[int, str]]) -> None:
    db.executemany("INSERT INTO source_words (rowid, hashes) VALUES (?, ?)", entries)


def remove(db: Db, entries: Iterable[tuple[int, str]]) -> None:
    db.executemany(
        "INSERT INTO source_words (source_words, rowid, hashes) VALUES ('delete', ?, ?)", entries
    )


def shortlist(db: Db, chat: int, direction: str, text: str, limit: int) -> list[int]:
    """Ids of likely matches. Hashes can collide, so fetch them within the chat."""
    asked = sorted(dict.fromkeys(words(text.casefold())), key=len, reverse=True)[:WORDS_ASKED]
    weights: dict[int, float] = defaultdict(float)
    # All in one row: for each row fetched, this thread waits its turn for the interpreter.
    (found,) = db.execute(
        """
        SELECT json_group_array(json((
            SELECT json_group_array(rowid)
            FROM (SELECT rowid FROM source_words(word.value) ORDER BY rowid DESC LIMIT ?)
        ))) FROM json_each(?) AS word
        """,
        (HITS_PER_WORD, json.dumps(_hashes(chat, direction, asked))),
    ).fetchone()
    for hits in json.loads(found):
        for phrase in hits:
            weights[phrase] += 1 / len(hits)
    return sorted(weights, key=lambda phrase: (weights[phrase], phrase), reverse=True)[:limit]


def _hashes(chat: int, direction: str, terms: list[str]) -> list[str]:
    seed = zlib.crc32(f"{chat} {direction}".encode())
    return [f"{zlib.crc32(term.encode(), seed):x}" for term in terms]
