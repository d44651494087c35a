"""sacrebleu's BLEU (Papineni and others, 2002) of rows against the user's stored translations."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from bot.ranking.ngrams import Floats

Tokens = Sequence[str]


def against(rows: Sequence[Tokens], references: Sequence[Tokens]) -> Floats:
    """Returns each row's sentence BLEU against all the references together, from 0 to 1.

    The references translate other sentences, so the brevity penalty goes by the rows' own
    median length.
    """
    # The texts come split by ICU, which also knows languages that are written without spaces.
    metric = BLEU(
        tokenize="none",
        force=True,
        effective_order=True,
        references=[[" ".join(reference)] for reference in references],
    )
    usual_length = round(median(map(len, rows)))
    scores = []
    for row in rows:
        found = metric.corpus_score([" ".join(row)], references=None)
        rescored = BLEU.compute_bleu(
            found.counts, found.totals, len(row), usual_length, "exp", effective_order=True
        )
        scores.append(rescored.score / 100)
    return np.array(scores)
