"""A full-text index of the phrases' sources. A search costs the same in a corpus of any size."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable

from bot.storage.database import Connection
from bot.text.words import words

SEARCHED_WORDS = 12  # the longest of a text
HITS_PER_WORD = 8  # the newest


def entry(chat: int, direction: str, source: str) -> str:
    """Returns what the index holds for a source: hashes of its words, unique to the chat."""
    return " ".join(_hashes(chat, direction, words(source.casefold())))


def add(db: Connection, entries: Iterable[tuple[int, str]]) -> None:
    """Indexes phrases, each given as its id and its `entry`."""
    db.executemany("INSERT INTO source_words (rowid, hashes) VALUES (?, ?)", entries)


def remove(db: Connection, entries: Iterable[tuple[int, str]]) -> None:
    """Takes phrases out of the index, each given as it was to `add`."""
    db.executemany(
        "INSERT INTO source_words (source_words, rowid, hashes) VALUES ('delete', ?, ?)", entries
    )


def search(db: Connection, chat: int, direction: str, text: str, limit: int) -> list[int]:
    """Returns the ids of phrases that share words with the text. Rare words weigh most.

    Hashes can collide, so an id may be another chat's: fetch the phrases within the chat.
    """
    distinct = dict.fromkeys(words(text.casefold()))
    longest = sorted(distinct, key=len, reverse=True)[:SEARCHED_WORDS]
    # All in one result row: for each row fetched, this thread waits for the interpreter.
    (hits_by_word,) = db.execute(
        """
        SELECT json_group_array(json((
            SELECT json_group_array(rowid)
            FROM (SELECT rowid FROM source_words(word.value) ORDER BY rowid DESC LIMIT ?)
        ))) FROM json_each(?) AS word
        """,
        (HITS_PER_WORD, json.dumps(_hashes(chat, direction, longest))),
    ).fetchone()
    weights: dict[int, float] = defaultdict(float)
    for hits in json.loads(hits_by_word):
        for phrase_id in hits:
            weights[phrase_id] += 1 / len(hits)
    return sorted(weights, key=lambda id: (weights[id], id), reverse=True)[:limit]


def _hashes(chat: int, direction: str, folded_words: list[str]) -> list[str]:
    seed = zlib.crc32(f"{chat} {direction}".encode())
    return [f"{zlib.crc32(word.encode(), seed):x}" for word in folded_words]
