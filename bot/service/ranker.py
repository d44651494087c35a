"""Joins the ranking to what the corpus holds: evidence for a message, and taste from picks."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.corpus import recall
from bot.corpus.database import Database, Db
from bot.ranking import checks, wishes
from bot.records import MEMORY, Chat, Pair, Phrase, Request, Row
from bot.text.words import squeeze


@dataclass(frozen=True, slots=True)
class Evidence:
    same: list[Phrase]
    nearest: list[Phrase]


def gather(db: Db, chat: Chat, user: int, request: Request) -> Evidence:
    return Evidence(
        recall.same_source(db, chat.id, request.pair, request.text),
        recall.nearest(db, chat.id, request.pair, request.text),
    )


def rank(
    request: Request, candidates: Mapping[str, str], evidence: Evidence, pinned: str | None
) -> list[Row]:
    """Every wording, best first, with the chat's memory among them."""
    remembered = [p.target for p in evidence.same if squeeze(p.source) == squeeze(request.text)]
    engines: dict[str, list[str]] = {text: [MEMORY] for text in remembered[:1]}
    for engine, text in candidates.items():
        engines.setdefault(text, []).append(engine)
    texts = list(engines)
    found = zip(texts, checks.faults(request, texts), wishes.unmet(request, texts), strict=True)
    rows = [Row(text, tuple(engines[text]), 2, broken + unmet) for text, broken, unmet in found]
    return sorted(rows, key=lambda r: (MEMORY not in r.engines, len(r.problems), -len(r.engines)))


def learn(db: Db, chat: Chat, pick: Phrase) -> None:
    """Runs in the transaction that stored the pick."""


def unlearn(db: Db, chat: Chat, phrase: Phrase) -> None:
    """Runs in the transaction that removed the phrase."""


async def relearn(database: Database, chat: Chat, pair: Pair) -> None:
    """Catches up after many phrases came or went at once."""
