"""Joins the ranking to what the corpus holds: evidence for a message, and taste from picks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean, median

from fastchrf import pairwise_chrf

from bot.corpus import recall
from bot.corpus.database import Database, Db
from bot.learning import memory
from bot.notes import Note
from bot.ranking import bleu, rows
from bot.records import MEMORY, RULES, Chat, Pair, Phrase, Request, Row
from bot.text.words import tokens


@dataclass(frozen=True, slots=True)
class Evidence:
    user: int
    same: list[Phrase]
    nearest: list[Phrase]
    picks: list[Phrase]


def gather(db: Db, chat: Chat, user: int, request: Request) -> Evidence:
    return Evidence(
        user,
        recall.same_source(db, chat.id, request.pair, request.text),
        recall.nearest(db, chat.id, request.pair, request.text),
        [p for p in recall.recent(db, chat.id, request.pair, 10) if p.user == user],
    )


def rank(
    request: Request, candidates: Mapping[str, str], evidence: Evidence, pinned: str | None
) -> list[Row]:
    """Every wording, best first, with the chat's memory among them."""
    answers = {e: t for e, t in candidates.items() if "#" not in e and e not in (MEMORY, RULES)}
    drafts = rows.merge(candidates, memory.recall(request, evidence.user, evidence.same, answers))
    if not drafts:
        return []
    texts = [draft.text for draft in drafts]
    agreement = pairwise_chrf([texts], [list(answers.values()) or texts])[0]
    split = [tokens(text) for text in texts]
    most = bleu.clipping(tokens(phrase.target) for phrase in evidence.nearest)
    liked: Counter[str] = Counter()
    for pick in evidence.picks:
        chosen = set(tokens(pick.target))
        for row in pick.shown:
            liked.update(chosen - set(tokens(row.text)))
            liked.subtract(set(tokens(row.text)) - chosen)
    for draft, agreed, words in zip(drafts, agreement, split, strict=True):
        overlap = bleu.bleu(words, most, median(map(len, split)))
        draft.score = fmean(agreed) + overlap / 10 + 3 * sum(liked[word] for word in set(words))
        draft.score += 30 * (RULES in draft.engines)
        if (votes := len(answers.keys() & draft.engines)) > 1:
            draft.reasons.append(
                Note("{votes} of {engines} engines agree.", votes=votes, engines=len(answers))
            )
        if most:
            draft.reasons.append(Note("BLEU against your phrases: {bleu}.", bleu=round(overlap)))
    return rows.arrange(request, drafts, pinned)


def learn(db: Db, chat: Chat, pick: Phrase) -> None:
    """Runs in the transaction that stored the pick."""


def unlearn(db: Db, chat: Chat, phrase: Phrase) -> None:
    """Runs in the transaction that removed the phrase."""


async def relearn(database: Database, chat: Chat, pair: Pair) -> None:
    """Catches up after many phrases came or went at once."""
