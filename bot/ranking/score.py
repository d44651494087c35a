"""The score: how like the user's pick a row is expected to be.

The terms give each row a probability p of being picked, and score(i) = Σ p(j) · chrF(i, j).
The likeliest row itself is often an odd one, which wins often and loses badly.
"""

from collections.abc import Sequence
from statistics import median
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from bot.ranking import grams, metrics, votes, wording
from bot.ranking.grams import Floats, Grams
from bot.ranking.rows import Draft
from bot.ranking.taste import Taste
from bot.text.words import squeeze, tokens

# Rows are compared on their first LETTER_BUDGET / rows² letters: 20,000 for seven rows.
LETTER_BUDGET = 1_000_000
MAX_EXAMPLE_LETTERS = 600
SHORTEST_ECHO = 4
# What another member's pick counts beside the user's own, once the user has made any.
OTHERS_SHARE = 0.1

T = TypeVar("T")


class Terms(NamedTuple, Generic[T]):
    """What makes a row likely to be picked: a value for each row, or the weight of that value."""

    votes: T
    engines: T
    recent_engines: T
    wording: T
    formality: T
    examples: T
    examples_formality: T
    bleu: T


# Rounded from a run of `benchmarks/ranking.py --fit`; the figures are flat around them.
WEIGHTS = Terms(
    votes=1.0,
    engines=1.3,
    recent_engines=1.3,
    wording=0.25,
    formality=1.6,
    examples=0.09,
    examples_formality=2.1,
    bleu=1.5,
)
_WEIGHTS = np.array(WEIGHTS)


class Example(NamedTuple):
    """A stored translation of a source like this one."""

    text: str
    likeness: float  # of the sources, from 0 to 1
    anothers: bool  # another member picked it


class Measures(NamedTuple):
    terms: Terms[Floats]
    similarity: Floats  # [i, j]: the chrF of row i against row j
    voices: list[dict[str, float]]
    records: dict[str, float]  # each engine's wins, over the wins that chance would give it
    tokens: list[list[str]]
    bleu: Floats | None  # unless there is nothing to compare with


def expected(terms: Floats, similarity: Floats) -> Floats:
    odds = _WEIGHTS @ terms
    chances = np.exp(odds - odds.max())
    scores: Floats = similarity @ chances / chances.sum()
    return scores


def measure(
    drafts: Sequence[Draft], language: str, taste: Taste, examples: Sequence[Example]
) -> Measures:
    rows = len(drafts)
    texts = [squeeze(draft.text[: LETTER_BUDGET // rows**2]) for draft in drafts]
    texts += [example.text[:MAX_EXAMPLE_LETTERS] for example in examples]
    split = [tokens(text) for text in texts]
    letters = grams.count([grams.letters(text) for text in texts], metrics.CHRF_ORDER)
    words = grams.count([grams.words(text) for text in split], metrics.BLEU_ORDER)

    voices = votes.independent([draft.engines for draft in drafts], taste.twins)
    engines = list(dict.fromkeys(engine for row in voices for engine in row))
    shares = np.array([[row.get(engine, 0) for row in voices] for engine in engines])
    support = shares.sum(0)
    # A lesson knows no twins, so it expected more wins of their rows than were due.
    claimed = [sum(row.values()) for row in votes.independent([d.engines for d in drafts])]
    records = taste.records(engines, due=(support / claimed)[shares.argmax(1)])
    lasting_record, recent_record = np.log(records @ shares / support)

    found = wording.differences(letters, words, support / support.sum())
    # The more the rows differ, the more of the choice is down to what no count foresees.
    spread = (1 + found.variance.sum() / 4) ** 0.5
    liked = found.excess @ (taste.liking(found.keys) * found.weights) / spread

    # Finding them is slow, and of no use until the chat has shown a leaning.
    registers = np.zeros(rows)
    if taste.leaning or examples:
        registers = wording.registers(texts[:rows], language)
    rights = [OTHERS_SHARE if e.anothers and len(taste.picks) else 1 for e in examples]
    trust = np.array([e.likeness for e in examples]) * rights
    shared_leaning = 0.0
    if not taste.leaning and registers.min() < registers.max():
        used = np.array([wording.registers([text], language)[0] for text in texts[rows:]])
        shared_leaning = trust @ used / (trust @ abs(used) + 0.1)

    bleu = metrics.bleu(words, rows, median(map(len, split[:rows]))) if examples else None
    terms = Terms(
        votes=np.log(support),
        engines=lasting_record,
        recent_engines=recent_record,
        wording=liked,
        formality=registers * taste.leaning,
        examples=_echoes(letters, rows, trust) / spread,
        examples_formality=registers * shared_leaning,
        bleu=np.zeros(rows) if bleu is None else bleu * min(rights),
    )
    by_engine = dict(zip(engines, records[0].tolist(), strict=True))
    return Measures(terms, metrics.chrf(letters, rows), voices, by_engine, split[:rows], bleu)


def _echoes(letters: Grams, rows: int, trust: Floats) -> Floats:
    """How many of each row's longer runs of letters the examples have too."""
    present = letters.counts[:, letters.orders.searchsorted(SHORTEST_ECHO) :] > 0
    echoes: Floats = present[:rows] @ (present[rows:] * trust[:, None]).max(0, initial=0)
    return echoes
