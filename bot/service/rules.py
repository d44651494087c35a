"""Joins the learned rules to the corpus."""

from collections.abc import Mapping

from bot.corpus.database import Database, Db
from bot.records import Chat, Pair, Phrase, Request

Applicable = tuple[()]


def gather(db: Db, chat: Chat, user: int, request: Request) -> Applicable:
    """The rules that may apply to this message."""
    return ()


def propose(request: Request, rules: Applicable, best: str | None) -> Mapping[str, str]:
    """Candidates named `rules`, `rules#2` and so on. `best` is the best engine row, if any."""
    return {}


def learn(db: Db, chat: Chat, pick: Phrase) -> None:
    """Runs in the transaction that stored the pick."""


def unlearn(db: Db, chat: Chat, phrase: Phrase) -> None:
    """Runs in the transaction that removed the phrase."""


async def relearn(database: Database, chat: Chat, pair: Pair) -> None:
    """Catches up after many phrases came or went at once."""
