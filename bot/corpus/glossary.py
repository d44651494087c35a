"""A chat's terms and do-not-translate words."""

from bot.corpus.database import Db
from bot.records import Pair, Term


def occurring(db: Db, chat: int, pair: Pair, text: str) -> tuple[Term, ...]:
    """The terms that occur in the text."""
    return ()
