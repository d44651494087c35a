"""The signals that predict which row the user will pick, each with its weight and explanation."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from bot.notes import Note
from bot.ranking import votes, wording
from bot.ranking.features import Features
from bot.ranking.ngrams import Floats
from bot.records import Candidate, Kind

SHORTEST_SHARED_RUN = 4  # characters

# How clear a habit must be before Why? names it. Two or three picks in a row reach each of these.
CLEAR_WIN_RATIO = 1.2
CLEAR_WORD_PREFERENCE = 0.5
CLEAR_FORMALITY = 0.5


class Signal(NamedTuple):
    """One term in the log odds that a row is picked."""

    measure: Callable[[Features], Floats]  # returns a value for each row
    weight: float
    explain: Callable[[Features, int], Iterator[Note]] | None = None  # takes a row's index


def agreement(features: Features) -> Floats:
    """The votes of the independent models that wrote the row."""
    log_votes: Floats = np.log(features.vote_totals)
    return log_votes


def _explain_agreement(features: Features, row: int) -> Iterator[Note]:
    voters = [[each for each in row if each.kind is Kind.ENGINE] for row in features.votes]
    similarities = [
        features.similarity[row, other]
        for other in range(len(voters))
        if other != row
        for _ in voters[other]
    ]
    if len(voters[row]) > 1:
        models = {votes.model(voter) for row_voters in voters for voter in row_voters}
        yield Note(
            "{agreeing} of {engines} engines agree.", agreeing=len(voters[row]), engines=len(models)
        )
    elif similarities:
        percent = round(100 * fmean(similarities))
        yield Note("It is {percent}% like the other answers.", percent=percent)
    elif voters[row]:
        yield Note("It is the first choice of {engine}.", engine=voters[row][0].engine)
    if any(candidate.kind is Kind.RULES for candidate in features.votes[row]):
        yield Note("It is built from this chat's phrases and edits.")


def engine_wins(features: Features) -> Floats:
    """How much more often than expected the row's engines won the user's last 1,000 picks."""
    return _log_mean_by_votes(features, {c: r.long_term for c, r in features.win_ratios.items()})


def _explain_engine_wins(features: Features, row: int) -> Iterator[Note]:
    ratios = {
        candidate.label: features.win_ratios[candidate].long_term
        for candidate in features.votes[row]
        if candidate.kind is not Kind.MEMORY
    }
    if not ratios:
        return
    best = max(ratios, key=ratios.__getitem__)
    if ratios[best] >= CLEAR_WIN_RATIO:
        yield Note("You often choose {engine}.", engine=best)
    elif ratios[best] <= 1 / CLEAR_WIN_RATIO:
        yield Note("You seldom choose {engine}.", engine=best)


def recent_engine_wins(features: Features) -> Floats:
    """How much more often than expected the row's engines won the user's last 40 picks."""
    return _log_mean_by_votes(features, {c: r.recent for c, r in features.win_ratios.items()})


def preferred_wording(features: Features) -> Floats:
    """How much the user has preferred the words and endings that set the row apart."""
    if not features.taste.has_picks:
        return np.zeros(len(features.rows))
    differences = features.differences
    preferences = features.taste.preferences(differences.keys) * differences.weights
    return differences.excess @ preferences / features.spread


def _explain_preferred_wording(features: Features, row: int) -> Iterator[Note]:
    preferences = features.word_preferences
    words = [word for word in features.tokens[row] if word in preferences]
    if not words:
        return
    best, worst = max(words, key=preferences.__getitem__), min(words, key=preferences.__getitem__)
    if preferences[best] >= CLEAR_WORD_PREFERENCE:
        yield Note("You usually write “{word}”.", word=best)
    if preferences[worst] <= -CLEAR_WORD_PREFERENCE:
        yield Note("You usually avoid “{word}”.", word=worst)


def preferred_formality(features: Features) -> Floats:
    """Whether the row is as formal as the user's latest picks."""
    if not features.taste.formality:
        return np.zeros(len(features.rows))
    return features.formalities * features.taste.formality


def _explain_preferred_formality(features: Features, row: int) -> Iterator[Note]:
    if preferred_formality(features)[row] < CLEAR_FORMALITY:
        return
    if features.taste.formality > 0:
        yield Note("It is formal, like your latest choices.")
    else:
        yield Note("It is informal, like your latest choices.")


def near_match_overlap(features: Features) -> Floats:
    """How many of the row's longer runs of characters the near matches' translations have too."""
    rows = len(features.rows)
    if not features.near_matches:
        return np.zeros(rows)
    ngrams = features.character_ngrams
    present = ngrams.counts[:, ngrams.orders.searchsorted(SHORTEST_SHARED_RUN) :] > 0
    run_weights = (present[rows:] * features.near_match_weights[:, None]).max(0)
    overlap: Floats = present[:rows] @ run_weights / features.spread
    return overlap


def near_match_formality(features: Features) -> Floats:
    """Whether the row is as formal as the near matches, until the user's picks show a formality."""
    if features.taste.formality or not features.near_matches or not np.ptp(features.formalities):
        return np.zeros(len(features.rows))
    stored = np.concatenate(
        [wording.formalities([text], features.language) for text in features.near_match_texts]
    )
    weights = features.near_match_weights
    usual = float(weights @ stored / (weights @ abs(stored) + 0.1))
    return features.formalities * usual


def near_match_bleu(features: Features) -> Floats:
    """The row's BLEU against the near matches' translations."""
    if not features.near_matches:
        return np.zeros(len(features.rows))
    return features.bleu * float(features.member_weights.min())


def _explain_near_match_bleu(features: Features, row: int) -> Iterator[Note]:
    if features.near_matches:
        yield Note("BLEU against your phrases: {bleu}.", bleu=round(100 * features.bleu[row]))


def _log_mean_by_votes(features: Features, values: dict[Candidate, float]) -> Floats:
    """Returns, for each row, the log of the mean of its candidates' values, weighted by votes."""
    sums = [sum(vote * values[each] for each, vote in row.items()) for row in features.votes]
    means: Floats = np.log(sums / features.vote_totals)
    return means


# The weights are rounded from a fit by `benchmarks/signals.py`. The results are flat around them.
SIGNALS = (
    Signal(agreement, 1.0, _explain_agreement),
    Signal(engine_wins, 1.3, _explain_engine_wins),
    Signal(recent_engine_wins, 1.3),
    Signal(preferred_wording, 0.25, _explain_preferred_wording),
    Signal(preferred_formality, 1.6, _explain_preferred_formality),
    Signal(near_match_overlap, 0.09),
    Signal(near_match_formality, 2.1),
    Signal(near_match_bleu, 1.5, _explain_near_match_bleu),
)
