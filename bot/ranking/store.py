"""The SQL for the priors that were measured on this installation."""

from collections.abc import Mapping

from bot.memory.store.phrases import direction_key
from bot.ranking.priors import Priors
from bot.records import Pair
from bot.storage.database import Connection


def load_priors(db: Connection, pair: Pair) -> Priors:
    query = "SELECT engine, weight FROM priors WHERE direction = ?"
    return Priors(dict(db.execute(query, (direction_key(pair),))))


def save_priors(db: Connection, pair: Pair, weights: Mapping[str, float]) -> None:
    """Sets these engines' priors for the pair. Those of other engines stay."""
    db.executemany(
        "REPLACE INTO priors VALUES (?, ?, ?)",
        [(direction_key(pair), engine, weight) for engine, weight in weights.items()],
    )
