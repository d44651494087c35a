"""A text as the encoder's vectors, and two measures of how alike two texts are in meaning."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True, eq=False)
class Embedding:
    """The encoder's vectors for one text. Each has a length of 1."""

    text: str
    sentence: Vectors
    # A row for each token, less the text's mean. That leaves what the token itself adds.
    tokens: Vectors
    token_spans: list[tuple[int, int]]
    is_truncated: bool
    baseline: float  # the cosine that this encoder gives to unrelated sentences


def sentence_similarity(one: Embedding, other: Embedding) -> float:
    """Returns the cosine of two texts, rescaled so that unrelated ones get about 0."""
    cosine = float(one.sentence @ other.sentence)
    return (cosine - one.baseline) / (1 - one.baseline)


def token_similarities(one: Embedding, other: Embedding) -> Vectors:
    """Returns a matrix whose [i, j] is the cosine of one's token i and the other's token j."""
    return one.tokens @ other.tokens.T


def matched_tokens(message: Embedding, row: Embedding) -> float:
    """Returns how many of the message's tokens the row accounts for, without adding others.

    It is BERTScore (Zhang and others, 2020) across languages, times the message's length: each
    token is matched with the most similar one of the other text, in both directions.
    """
    similarities = token_similarities(message, row)
    recall, precision = similarities.max(1).mean(), similarities.max(0).mean()
    return float(recall + precision) / 2 * len(message.tokens)
