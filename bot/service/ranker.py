"""Joins the ranking to what the corpus holds: evidence for a message, and taste from picks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bot.corpus import recall
from bot.corpus.database import Database, Db
from bot.learning import memory
from bot.ranking import reasons, rows, score, votes
from bot.ranking.taste import Taste
from bot.records import MEMORY, Chat, Pair, Phrase, Request, Row
from bot.service import tastes


@dataclass(frozen=True, slots=True)
class Evidence:
    user: int
    same: list[Phrase]
    nearest: list[Phrase]
    taste: Taste


def gather(db: Db, chat: Chat, user: int, request: Request) -> Evidence:
    return Evidence(
        user,
        recall.remembered(db, chat.id, user, request),
        recall.nearest(db, chat.id, request.pair, request.text),
        tastes.load(db, chat.id, request.pair, user),
    )


def rank(
    request: Request, candidates: Mapping[str, str], evidence: Evidence, pinned: str | None
) -> list[Row]:
    """Every wording, best first, with the chat's memory among them."""
    answers = {engine: text for engine, text in candidates.items() if votes.is_vote(engine)}
    remembered = [
        rows.Draft(text, [MEMORY], claim == memory.Claim.CHOSEN, claim, reasons=[reason])
        for text, claim, reason in memory.recall(request, evidence.user, evidence.same, answers)
    ]
    drafts = rows.merge(candidates, remembered)
    if not drafts:
        return []
    rows.check(request, drafts)
    examples = [_example(request, phrase, evidence.user) for phrase in evidence.nearest]
    measures = score.measure(drafts, request.pair.target, evidence.taste, examples)
    scores = score.expected(np.array(measures.terms), measures.similarity).tolist()
    explained = reasons.explain(measures, evidence.taste)
    for draft, value, notes in zip(drafts, scores, explained, strict=True):
        draft.score = value
        draft.reasons += notes
    return rows.arrange(drafts, pinned)


def learn(db: Db, chat: Chat, pick: Phrase) -> None:
    """Runs in the transaction that stored the pick."""
    tastes.add(db, chat.id, pick)


def unlearn(db: Db, chat: Chat, phrase: Phrase) -> None:
    """Runs in the transaction that removed the phrase."""
    tastes.remove(db, chat.id, phrase)


async def relearn(database: Database, chat: Chat, pair: Pair) -> None:
    """Catches up after many phrases came or went at once."""
    await tastes.rebuild(database, chat.id, pair)


def _example(request: Request, phrase: Phrase, user: int) -> score.Example:
    likeness = recall.likeness(request.text, phrase.source)
    return score.Example(phrase.target, likeness, phrase.origin != "import" and phrase.user != user)
