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
CLEAR_PRIOR = 0.5  # of the best engine's
CLEAR_BLEU = 0.3
CLEAR_SHORTFALL = 0.45  # tokens
MAX_SHORTFALL = 1.4  # so that the encoder alone never lifts a weak engine over a strong one
# The encoder sees added and missing words well. Between two words, it favours the literal one.
REPLACEMENT_WEIGHT = 0.35


Explanation = Callable[[Features, int], Iterator[Note]]  # takes a row's index


class Signal(NamedTuple):
    """One term in the log odds that a row is picked."""

    measure: Callable[[Features], Floats]  # returns a value for each row
    weight: float
    explain: Explanation | None = None  # in words that anyone understands
    quantify: Explanation | None = None  # in figures


def agreement(features: Features) -> Floats:
    """The votes of the independent models that wrote the row."""
    log_votes: Floats = np.log(features.vote_totals)
    return log_votes


def _explain_agreement(features: Features, row: int) -> Iterator[Note]:
    voters, candidates = _voters(features, row), features.rows[row].candidates
    if len(voters) > 1:
        models = {votes.model(v) for i in range(len(features.rows)) for v in _voters(features, i)}
        yield Note(
            "{agreeing} of {engines} engines agree.", agreeing=len(voters), engines=len(models)
        )
    elif voters:
        yield Note("It is the first choice of {engine}.", engine=voters[0].engine)
    elif engines := features.rows[row].engines:
        yield Note("It is an alternative that {engine} rated lower.", engine=engines[0])
    if any(candidate.kind is Kind.RULES for candidate in candidates):
        yield Note("It is built from this chat's phrases and edits.")


def _quantify_agreement(features: Features, row: int) -> Iterator[Note]:
    similarities = [
        features.similarity[row, other]
        for other in range(len(features.rows))
        if other != row
        for _ in _voters(features, other)
    ]
    if similarities:
        percent = round(100 * fmean(similarities))
        yield Note("It is {percent}% like the other answers.", percent=percent)


def engine_priors(features: Features) -> Floats:
    """How good the row's engines are known to be, until the user's picks say more."""
    return np.log(_mean_by_votes(features, features.relative_priors))


def _explain_engine_priors(features: Features, row: int) -> Iterator[Note]:
    known = [engine for engine in features.engines if features.priors.is_known(engine)]
    own = [engine for engine in known if engine in features.rows[row].engines]
    # Engines that are clearly behind the best one, unless the user's picks have said more.
    behind = {
        each.engine for each, prior in features.relative_priors.items() if prior < CLEAR_PRIOR
    }
    if not own or known[0] in behind:
        return
    if own[0] in behind:
        yield Note("{engine} is usually weaker than {other}.", engine=own[0], other=known[0])
    elif weaker := [engine for engine in known if engine in behind and engine not in own]:
        yield Note("{engine} is usually better than {other}.", engine=own[0], other=weaker[0])


def clear_shortfall(features: Features) -> Floats:
    """How far the row is behind a nearly equal one, where it clearly misses the message."""
    tokens = [shortfall.tokens if shortfall.is_clear else 0 for shortfall in features.shortfalls]
    weights = [
        REPLACEMENT_WEIGHT if shortfall.difference.is_replacement else 1
        for shortfall in features.shortfalls
    ]
    weighted: Floats = -np.minimum(tokens, MAX_SHORTFALL) * weights
    return weighted


def _explain_clear_shortfall(features: Features, row: int) -> Iterator[Note]:
    tokens, is_clear, difference = features.shortfalls[row]
    if not is_clear or tokens < CLEAR_SHORTFALL:
        return
    own, rival = difference.own_words, difference.rival_words
    if own and rival:
        yield Note(
            "“{better}” seems closer to your message than “{words}”.", better=rival, words=own
        )
    elif own:
        yield Note("Your message doesn't seem to say “{words}”.", words=own)
    else:
        yield Note("It lacks “{words}”, which your message seems to say.", words=rival)


def any_shortfall(features: Features) -> Floats:
    """How far the row is behind a nearly equal one in matching the message. It settles ties."""
    return -np.minimum([shortfall.tokens for shortfall in features.shortfalls], MAX_SHORTFALL)


def engine_wins(features: Features) -> Floats:
    """How much more often than expected the row's engines won the user's last 1,000 picks."""
    ratios = {each: done.win_ratio for each, done in features.performances.items()}
    return np.log(_mean_by_votes(features, ratios))


def _explain_engine_wins(features: Features, row: int) -> Iterator[Note]:
    ratios = {
        candidate.engine: features.performances[candidate].win_ratio
        for candidate in features.votes[row]
        if candidate.rank == 1 and candidate.kind is not Kind.MEMORY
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
    ratios = {each: done.recent_win_ratio for each, done in features.performances.items()}
    return np.log(_mean_by_votes(features, ratios))


def recent_engine_closeness(features: Features) -> Floats:
    """How close the row's engines came to the user's last 40 picks, whether they won or not."""
    closeness = {each: done.recent_closeness for each, done in features.performances.items()}
    return _mean_by_votes(features, closeness)


def preferred_length(features: Features) -> Floats:
    """Whether the row is as terse or as full as the user's picks."""
    lengths = wording.relative_lengths(features.texts, features.vote_shares)
    return lengths * features.taste.length_preference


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
    if features.near_matches and features.bleu[row] >= CLEAR_BLEU:
        yield Note("It is worded like this chat's saved phrases.")


def _quantify_near_match_bleu(features: Features, row: int) -> Iterator[Note]:
    if features.near_matches and (bleu := round(100 * features.bleu[row])):
        yield Note("Wording shared with saved phrases: {bleu} of 100 (BLEU).", bleu=bleu)


def _voters(features: Features, row: int) -> list[Candidate]:
    """Returns the independent engines whose best hypothesis the row is."""
    return [candidate for candidate in features.votes[row] if candidate.kind is Kind.ENGINE]


def _mean_by_votes(features: Features, values: dict[Candidate, float]) -> Floats:
    """Returns, for each row, the mean of its candidates' values, weighted by their votes."""
    sums = [sum(vote * values[each] for each, vote in row.items()) for row in features.votes]
    means: Floats = sums / features.vote_totals
    return means


# The weights were chosen on the replayed streams, whose results are flat around them.
# `benchmarks/signals.py` shows what each signal adds.
SIGNALS = (
    Signal(agreement, 1.0, _explain_agreement, _quantify_agreement),
    Signal(engine_priors, 1.0, _explain_engine_priors),
    Signal(clear_shortfall, 1.3, _explain_clear_shortfall),
    Signal(any_shortfall, 0.1),
    Signal(engine_wins, 1.9, _explain_engine_wins),
    Signal(recent_engine_wins, 0.6),
    Signal(recent_engine_closeness, 0.8),
    Signal(preferred_wording, 0.22, _explain_preferred_wording),
    Signal(preferred_length, 0.7),
    Signal(preferred_formality, 1.6, _explain_preferred_formality),
    Signal(near_match_overlap, 0.09),
    Signal(near_match_formality, 2.1),
    Signal(near_match_bleu, 1.5, _explain_near_match_bleu, _quantify_near_match_bleu),
)
