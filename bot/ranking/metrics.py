"""chrF and BLEU from n-gram counts, each from 0 to 1, where higher is more alike.

They give sacrebleu's numbers, for a whole message in the time that it takes for one pair.
"""

import numpy as np

from bot.ranking.grams import Floats, Grams, by_order

CHRF_ORDER = 6
CHRF_BETA = 2  # recall counts twice as much as precision (Popović, 2016)
BLEU_ORDER = 4


def chrf(letters: Grams, rows: int) -> Floats:
    """[i, j] is the chrF of text i with text j as its reference, for the first `rows` texts."""
    counts, orders = letters.counts[:rows], by_order(letters, CHRF_ORDER)
    hits = np.array([np.minimum(text, counts) @ orders for text in counts], float)
    totals = hits.diagonal().T
    shared_orders = np.minimum(totals[:, None], totals).astype(bool).sum(2)
    precision = (hits / np.maximum(totals, 1)[:, None]).sum(2) / np.maximum(shared_orders, 1)
    recall, weight = precision.T, CHRF_BETA**2
    scores: Floats = (1 + weight) * precision * recall / (weight * precision + recall + 1e-16)
    return scores


def bleu(words: Grams, rows: int, length: float) -> Floats:
    """The BLEU of the first `rows` texts, with the others as references (Papineni, 2002).

    The references translate other sentences, so the brevity penalty goes by `length`.
    """
    counts, orders = words.counts[:rows], by_order(words, BLEU_ORDER)
    hits = np.minimum(counts, words.counts[rows:].max(0, initial=0)) @ orders
    totals = (counts @ orders).astype(float)
    # sacrebleu's smoothing: each order without a hit gets half of what the last one got.
    smoothed = np.where(hits > 0, hits, 0.5 ** (hits == 0).cumsum(1))
    possible = totals > 0
    logs = (np.log(smoothed / np.maximum(totals, 1)) * possible).sum(1)
    brevity = np.minimum(0, 1 - length / np.maximum(totals[:, 0], 1))
    scores: Floats = np.exp(logs / np.maximum(possible.sum(1), 1) + brevity) * (hits[:, 0] > 0)
    return scores
