"""Draws a sample of one language pair's phrases from a file or a corpus.

A sample is the sources with the lowest hashes, each with its latest translation. So it is the same
at each run, whatever the phrases' order, and no source is in it twice.
"""

import heapq
from collections import Counter, defaultdict
from pathlib import Path

from bot.errors import StarlingError
from bot.evaluation import store
from bot.exchange.context import ReadContext
from bot.exchange.reading import read_phrases
from bot.memory.store.phrases import direction_key, source_key
from bot.records import Chat, Pair, Phrase
from bot.storage.database import Connection
from bot.text import limits

# With fewer, the confidence intervals are wider than the gaps between most engines.
MIN_PHRASES = 30
MAX_PAIRS_NAMED = 6


def from_corpus(db: Connection, chat: Chat, pair: Pair | None, size: int) -> list[Phrase]:
    """Returns a sample of the chat's phrases in the pair, or else in its most common one."""
    counts = store.phrases_by_pair(db, chat)
    pair = pair or _most_common(counts)
    return _large_enough(store.sample(db, chat, pair, size), counts)


def from_file(path: Path, context: ReadContext, size: int) -> list[Phrase]:
    """Returns a sample of the file's phrases in the context's pair, or else the most common one."""
    counts: Counter[Pair] = Counter()
    by_direction: defaultdict[str, dict[int, Phrase]] = defaultdict(dict)
    for phrase in read_phrases(path, context):
        phrase.source = phrase.source.strip()
        phrase.target = phrase.target.strip()
        if not phrase.source or not phrase.target or len(phrase.source) > limits.MAX_CHARACTERS:
            continue
        counts[phrase.pair] += 1
        direction = direction_key(phrase.pair)
        by_hash = by_direction[direction]
        by_hash[source_key(phrase.source)] = phrase
        if len(by_hash) > 10 * size:  # so that a large file is never all in memory
            by_direction[direction] = _with_lowest_hashes(by_hash, size)
    pair = context.pair or _most_common(counts)
    sample = _with_lowest_hashes(by_direction[direction_key(pair)], size)
    return _large_enough(list(sample.values()), counts)


def _with_lowest_hashes(by_hash: dict[int, Phrase], size: int) -> dict[int, Phrase]:
    return {key: by_hash[key] for key in heapq.nsmallest(size, by_hash)}


def _most_common(counts: Counter[Pair]) -> Pair:
    if not counts:
        raise StarlingError("There are no phrases to evaluate the engines on.")
    return max(counts, key=counts.__getitem__)


def _large_enough(sample: list[Phrase], counts: Counter[Pair]) -> list[Phrase]:
    """Returns the sample. If it is too small, raises an error that says what there is."""
    if len(sample) >= MIN_PHRASES:
        return sample
    found = [f"{' → '.join(pair)}: {count}" for pair, count in counts.most_common(MAX_PAIRS_NAMED)]
    raise StarlingError(
        "An evaluation needs {minimum} different phrases in one direction, and there are "
        "{count} ({found}).",
        minimum=MIN_PHRASES,
        count=len(sample),
        found=", ".join(found) or "–",
    )
