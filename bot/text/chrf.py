"""chrF, the character n-gram F-score (Popović, 2015), between all texts of a list."""

from collections.abc import Sequence

import numpy as np
from fastchrf import pairwise_chrf
from numpy.typing import NDArray


def pairwise(texts: Sequence[str]) -> NDArray[np.float64]:
    """Returns a matrix whose [i, j] is the chrF of text i against text j, from 0 to 1.

    Spaces count as characters. One is added at each end, so that the first and last words have
    edges like the others.
    """
    padded = [f" {text} " for text in texts]
    (scores,) = pairwise_chrf([padded], [padded], remove_whitespace=False)
    shares: NDArray[np.float64] = np.array(scores) / 100
    return shares
