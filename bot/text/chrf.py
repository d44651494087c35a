"""chrF, the character n-gram F-score (Popović, 2015), as a measure of how alike two texts are."""

from collections.abc import Sequence

import numpy as np
from fastchrf import pairwise_chrf
from numpy.typing import NDArray


def matrix(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float64]:
    """Returns a matrix whose [i, j] is the chrF of text i and other text j, from 0 to 1.

    Precision and recall count equally. The usual chrF counts recall twice, and so would prefer
    whichever text has more words, invented ones too.
    """
    (scores,) = pairwise_chrf([_padded(texts)], [_padded(others)], beta=1, remove_whitespace=False)
    shares: NDArray[np.float64] = np.array(scores) / 100
    return shares


def _padded(texts: Sequence[str]) -> list[str]:
    # Spaces count as characters, so this gives the first and last words edges like the others.
    return [f" {text} " for text in texts]
