"""Simple ways to choose among candidates, which Starling's ranking is compared with.

They share no code with Starling, so that a change to it can't move the yardstick.
"""

import math
from collections import Counter
from statistics import fmean, geometric_mean, median

from fastchrf import pairwise_chrf
from sacrebleu.metrics import BLEU
from sacrebleu.metrics.helpers import extract_word_ngrams

TIE = 1e-12  # scores that differ by less are equal
BLEU_ORDERS = (1, 2, 3, 4)

_split_words = BLEU(tokenize="13a").tokenizer
_split_characters = BLEU(tokenize="char").tokenizer

# Each maps a candidate's label to something about it.
Texts = dict[str, str]
Scores = dict[str, float]


def chrf(text: str, reference: str) -> float:
    """Returns the standard chrF (Popović, 2015), from 0 to 100."""
    [[[score]]] = pairwise_chrf([[text]], [[reference]])
    return score


def quality_of_choice(scores: Scores, quality: Scores) -> float:
    """Returns the quality of the candidate with the best score, or the mean of those that tie."""
    best = max(scores.values())
    return fmean(quality[label] for label, score in scores.items() if best - score <= TIE)


def consensus(candidates: Texts) -> Scores:
    """Scores each candidate by the sum of its chrF against the others."""
    texts = list(candidates.values())
    [matrix] = pairwise_chrf([texts], [texts])
    return {label: sum(matrix[i]) - matrix[i][i] for i, label in enumerate(candidates)}


class MostPicked:
    """Scores each candidate by how often its engine had written the user's pick."""

    def __init__(self) -> None:
        self._wins = Counter()

    def learn(self, candidates: Texts, pick: str) -> None:
        self._wins.update(label for label, text in candidates.items() if text == pick)

    def score(self, candidates: Texts) -> Scores:
        return {label: self._wins[label] for label in candidates}


class CorpusBleu:
    """Scores each candidate by BLEU, with all of the user's earlier picks as the references.

    The picks translate other messages, so the brevity penalty uses the candidates' median length.
    """

    def __init__(self) -> None:
        self._highest_counts = Counter()  # of each n-gram in any one pick

    def learn(self, pick: str, language: str) -> None:
        tokens = _tokenise(pick, language)
        for order in BLEU_ORDERS:
            for ngram, count in extract_word_ngrams(tokens, order).items():
                self._highest_counts[ngram] = max(count, self._highest_counts[ngram])

    def score(self, candidates: Texts, language: str) -> Scores:
        tokenised = {label: _tokenise(text, language) for label, text in candidates.items()}
        median_length = median(map(len, tokenised.values()))
        return {label: self._bleu(tokens, median_length) for label, tokens in tokenised.items()}

    def _bleu(self, tokens: list[str], reference_length: float) -> float:
        if not tokens or not self._highest_counts:
            return 0.0
        precisions = []
        orders_without_match = 0
        for order in BLEU_ORDERS[: len(tokens)]:
            ngrams = extract_word_ngrams(tokens, order)
            matches = (ngrams & self._highest_counts).total()
            if not matches:
                # Exponential smoothing, as in NIST's mteval.
                orders_without_match += 1
                matches = 0.5**orders_without_match
            precisions.append(matches / ngrams.total())
        brevity_penalty = min(1, math.exp(1 - reference_length / len(tokens)))
        return brevity_penalty * geometric_mean(precisions)


def _tokenise(text: str, language: str) -> list[str]:
    split = _split_characters if language in ("zh", "ja") else _split_words
    return split(text).split()
