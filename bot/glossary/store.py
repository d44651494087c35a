"""A chat's terms and do-not-translate words."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bot.errors import StarlingError
from bot.glossary import matching
from bot.records import Pair, Term
from bot.storage.database import Connection
from bot.text.languages import base, variety
from bot.text.spans import without_protected
from bot.text.words import normalise_spacing

MAX_ENTRIES = 10_000
MAX_CHARACTERS = 100
MAX_IN_MESSAGE = 100

_COLUMNS = "id, source_language, target_language, source, target"
_Stored = tuple[int, str, str, str, str]


class Entry(NamedTuple):
    id: int
    pair: Pair | None  # a do-not-translate word holds for every pair
    term: Term


def add(db: Connection, chat: int, pair: Pair | None, term: Term) -> Entry:
    """Stores a term in place of any older target. One that is its own target needs no pair."""
    entry, _ = _store(db, chat, pair, term)
    _check_size(count(db, chat))
    return entry


def add_many(db: Connection, chat: int, entries: Iterable[tuple[Pair, Term]]) -> int:
    """How many were new or changed. An error rolls the caller's transaction back."""
    changed = set()
    for pair, term in entries:
        entry, differs = _store(db, chat, pair, term)
        if differs:
            changed.add(entry.id)
            _check_size(len(changed))
    _check_size(count(db, chat))
    return len(changed)


def count(db: Connection, chat: int) -> int:
    return int(db.execute("SELECT count(*) FROM glossary WHERE chat = ?", (chat,)).fetchone()[0])


def listed(db: Connection, chat: int, offset: int = 0, limit: int = MAX_ENTRIES) -> list[Entry]:
    """In alphabetical order."""
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM glossary WHERE chat = ? ORDER BY folded, id LIMIT ? OFFSET ?",
        (chat, limit, offset),
    )
    return [_entry(row) for row in rows]


def remove(db: Connection, chat: int, entry: int) -> Entry | None:
    rows = db.execute(
        f"DELETE FROM glossary WHERE chat = ? AND id = ? RETURNING {_COLUMNS}", (chat, entry)
    ).fetchall()
    return _entry(rows[0]) if rows else None


def remove_word(db: Connection, chat: int, word: str) -> list[Entry]:
    """Removes the entries with this source or, if there are none, with this target."""
    folded = normalise_spacing(word).casefold()
    entries = listed(db, chat)
    found = [entry for entry in entries if entry.term.source.casefold() == folded]
    found = found or [entry for entry in entries if entry.term.target.casefold() == folded]
    for entry in found:
        remove(db, chat, entry.id)
    return found


def occurring(db: Connection, chat: int, pair: Pair, text: str) -> tuple[Term, ...]:
    """The terms that occur in the text, longest first."""
    if not db.execute("SELECT 1 FROM glossary WHERE chat = ? LIMIT 1", (chat,)).fetchone():
        return ()
    text = without_protected(text)
    probes = json.dumps(list(matching.probes(text)))
    filed = _filed(db, chat, "source_key", probes)
    forward = [entry.term for entry in filed if entry.pair and _serves(entry.pair, pair)]
    kept = [entry.term for entry in filed if not entry.pair]
    backward = [
        Term(entry.term.target, entry.term.source)
        for entry in _filed(db, chat, "target_key", probes)
        if entry.pair and _serves(entry.pair.flipped, pair)
    ]
    # Where two terms share a target, nothing says which of them it should go back to.
    ways_back = Counter(term.source.casefold() for term in backward)
    backward = [term for term in backward if ways_back[term.source.casefold()] == 1]
    if not (candidates := forward + kept + backward):
        return ()
    return tuple(matching.occurring(candidates, text, pair.source)[:MAX_IN_MESSAGE])


def _serves(stored: Pair, asked: Pair) -> bool:
    return base(stored.source) == base(asked.source) and stored.target == variety(asked.target)


def _filed(db: Connection, chat: int, column: str, probes: str) -> list[Entry]:
    """The entries under any of the keys, newest first."""
    rows = db.execute(
        f"""
        SELECT {_COLUMNS} FROM glossary
        WHERE chat = ? AND {column} IN (SELECT value FROM json_each(?))
        """,
        (chat, probes),
    )
    return [_entry(row) for row in sorted(rows, reverse=True)]


def _store(db: Connection, chat: int, pair: Pair | None, term: Term) -> tuple[Entry, bool]:
    """The entry, and whether it differs from what was there."""
    source, target = map(_checked, term)
    languages = tuple(map(variety, pair)) if pair and source != target else ("", "")
    identity = (chat, source.casefold(), *languages)
    if not any(languages):
        # Terms outrank such a word, so older ones must go for the latest wish to hold.
        db.execute(
            "DELETE FROM glossary WHERE chat = ? AND folded = ? AND source_language != ''",
            identity[:2],
        )
    old = db.execute(
        f"""
        SELECT {_COLUMNS} FROM glossary
        WHERE chat = ? AND folded = ? AND source_language = ? AND target_language = ?
        """,
        identity,
    ).fetchone()
    if old and old[3:] == (source, target):
        return _entry(old), False
    keys = _rarest(db, chat, "source_key", source), _rarest(db, chat, "target_key", target)
    [row] = db.execute(
        f"""
        REPLACE INTO glossary (
            id, chat, folded, source_language, target_language,
            source, target, source_key, target_key
        ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING {_COLUMNS}
        """,
        (old[0] if old else None, *identity, source, target, *keys),
    )
    return _entry(row), True


def _rarest(db: Connection, chat: int, column: str, text: str) -> str:
    """The least used of the text's keys, so that a common word doesn't fetch many terms."""
    query = (
        f"SELECT count(*) FROM (SELECT 1 FROM glossary WHERE chat = ? AND {column} = ? LIMIT 50)"
    )
    return min(matching.keys(text), key=lambda key: db.execute(query, (chat, key)).fetchone()[0])


def _checked(text: str) -> str:
    text = normalise_spacing(text)
    if len(text) > MAX_CHARACTERS:
        raise StarlingError(
            "“{term}…” is too long for the glossary; the limit is {limit} characters.",
            term=text[:30],
            limit=MAX_CHARACTERS,
        )
    if not matching.keys(text):
        raise StarlingError("A glossary term needs a letter or a digit: “{term}”.", term=text)
    return text


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise StarlingError("A glossary holds at most {limit} entries.", limit=MAX_ENTRIES)


def _entry(row: _Stored) -> Entry:
    return Entry(row[0], Pair(*row[1:3]) if row[1] else None, Term(*row[3:]))
