"""The SQL that records whose text a phrase holds, and finds a member's text in others' data."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence

from bot.memory.store import phrases
from bot.records import MEMORY, RULES, Phrase, Row
from bot.storage.database import Connection

# A condition on `stored_phrases`: the phrase holds the text of the member `:user`.
IS_MEMBERS = """(
    user = :user
    OR EXISTS (SELECT 1 FROM contributors WHERE phrase = stored_phrases.id AND user = :user)
)"""


def add_contributors(db: Connection, phrases_and_users: Iterable[tuple[int, int]]) -> None:
    """Records for each phrase's id a further member whose erasure deletes the phrase."""
    db.executemany("INSERT OR IGNORE INTO contributors VALUES (?, ?)", phrases_and_users)


def members_of(db: Connection, phrase: Phrase) -> list[int]:
    """Returns everyone whose erasure deletes the phrase."""
    rows = db.execute("SELECT user FROM contributors WHERE phrase = ?", (phrase.id,))
    return [phrase.user, *(user for (user,) in rows)]


def add_removed_fragments(db: Connection, chat: int, user: int, digests: Sequence[int]) -> None:
    db.execute(
        "INSERT OR IGNORE INTO removed_fragments SELECT ?, ?, value FROM json_each(?)",
        (chat, user, json.dumps(digests)),
    )


def removed_fragments(db: Connection, chat: int, user: int) -> set[int]:
    query = "SELECT digest FROM removed_fragments WHERE chat = ? AND user = ?"
    return {digest for (digest,) in db.execute(query, (chat, user))}


def delete_removed_fragments(db: Connection, chat: int, user: int) -> None:
    db.execute("DELETE FROM removed_fragments WHERE chat = ? AND user = ?", (chat, user))


def phrase_ids(db: Connection, chat: int, user: int, of_member: bool) -> Sequence[int]:
    """Returns the ids of the member's phrases, or of all the others."""
    rows = db.execute(
        f"SELECT id FROM stored_phrases WHERE chat = :chat AND {IS_MEMBERS} = :of_member",
        {"chat": chat, "user": user, "of_member": of_member},
    )
    return array("q", (phrase for (phrase,) in rows))


def offers_with_learned_rows(db: Connection, chat: int) -> Iterator[tuple[int, str, list[Row]]]:
    """Yields the id, the source and the rows of each offer that names the memory or the rules."""
    found = db.execute(
        f"SELECT id, request, rows FROM offers WHERE chat = ? AND {_has_learned_label('rows')}",
        (chat,),
    )
    for offer, request, rows in found:
        source, *_ = json.loads(request)
        yield offer, source, [Row.from_labels(*row[:2]) for row in json.loads(rows)]


def others_picks_with_learned_rows(db: Connection, chat: int, user: int) -> Iterator[Phrase]:
    """Yields the phrases that aren't the member's, and whose rows name the memory or the rules."""
    found = db.execute(
        f"""
        SELECT {phrases.COLUMNS} FROM stored_phrases
        WHERE chat = :chat AND {_has_learned_label("shown")} AND NOT {IS_MEMBERS}
        """,
        {"chat": chat, "user": user},
    )
    return map(phrases.from_columns, found)


def delete_offer(db: Connection, offer: int) -> None:
    db.execute("DELETE FROM offers WHERE id = ?", (offer,))


def delete_pick(db: Connection, chat: int, pick: Phrase) -> None:
    # It may have been undone since it was read, and removing it twice would corrupt the index.
    if phrases.get(db, chat, pick.id):
        phrases.remove(db, chat, pick)


def update_shown(db: Connection, chat: int, pick: Phrase) -> None:
    shown = phrases.prepare(chat, pick).values.shown
    db.execute("UPDATE stored_phrases SET shown = ? WHERE id = ?", (shown, pick.id))


def _has_learned_label(column: str) -> str:
    """Returns a condition on rows in JSON. It matches the start of a label such as `rules#2`."""
    return f"""(instr({column}, '"{MEMORY}') OR instr({column}, '"{RULES}'))"""
