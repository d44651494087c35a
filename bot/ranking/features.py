"""Measures the rows of one message, once, for all signals to read."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bot.checks.checker import Problems
from bot.checks.meaning.comparison import Comparison, Shortfall
from bot.checks.negation_words import is_negation
from bot.ranking import bleu, ngrams, votes, wording
from bot.ranking.drafts import Draft
from bot.ranking.ngrams import Floats
from bot.ranking.priors import Priors
from bot.ranking.taste.model import Performance, Taste
from bot.records import Candidate, NearMatch
from bot.text import chrf
from bot.text.languages import base
from bot.text.words import normalise_spacing, tokens

# Rows are compared on their first COMPARISON_BUDGET / rows² characters: 20,000 for seven rows.
COMPARISON_BUDGET = 1_000_000
MAX_NEAR_MATCH_CHARACTERS = 600
MAX_CHARACTER_ORDER = 6
# What another member's pick counts beside the user's own, once the user has made any.
OTHER_MEMBERS_WEIGHT = 0.1


class Profile(NamedTuple):
    """What is known of the user and the engines, before any engine has answered."""

    user: int
    taste: Taste
    near_matches: Sequence[NearMatch]
    priors: Priors


class Features:
    """What is known of a message's rows. Each array has an item for each row, unless noted."""

    def __init__(
        self,
        rows: Sequence[Draft],
        problems: Sequence[Problems],
        meanings: Comparison | None,
        language: str,
        profile: Profile,
    ) -> None:
        self.rows = rows
        self.problems = problems
        self.meanings = meanings
        self.language = language
        self.user, self.taste, self.near_matches, self.priors = profile
        length = COMPARISON_BUDGET // len(rows) ** 2
        self.texts = [normalise_spacing(row.text[:length]) for row in rows]
        self.tokens = [tokens(text) for text in self.texts]
        self.near_match_texts = [
            match.phrase.target[:MAX_NEAR_MATCH_CHARACTERS] for match in self.near_matches
        ]
        self.votes = votes.count([row.candidates for row in rows], self.taste.are_same_model)
        self.vote_totals = np.array([sum(row.values()) for row in self.votes])
        self.vote_shares = self.vote_totals / self.vote_totals.sum()

    @cached_property
    def similarity(self) -> Floats:
        """A matrix whose [i, j] is the chrF of row i and row j."""
        return chrf.matrix(self.texts, self.texts)

    @cached_property
    def performances(self) -> dict[Candidate, Performance]:
        """How the engine of each candidate that has a vote has done in the user's picks."""
        # A pick is recorded without knowing which engines are one model, so it expects too many
        # wins of the rows that they share.
        as_recorded = votes.count([row.candidates for row in self.rows])
        corrections = {
            candidate: sum(row.values()) / sum(recorded.values())
            for row, recorded in zip(self.votes, as_recorded, strict=True)
            for candidate in row
        }
        return self.taste.performances(corrections)

    @cached_property
    def engines(self) -> list[str]:
        """The engines that answered, from the highest prior to the lowest."""
        answered = [engine for row in self.rows for engine in row.engines]
        return sorted(dict.fromkeys(answered), key=self.priors.of, reverse=True)

    @cached_property
    def relative_priors(self) -> dict[Candidate, float]:
        """Each voter's prior over the best engine's. It nears 1 as the user's picks take over."""
        best = self.priors.best(self.engines)
        return {
            candidate: (self.priors.of(candidate.engine) / best) ** performance.prior_share
            if candidate.is_from_engine
            else 1
            for candidate, performance in self.performances.items()
        }

    @cached_property
    def shortfalls(self) -> list[Shortfall]:
        """How each row falls behind a nearly equal one in meaning. The chat's own rows don't."""
        rivals = [
            row.text
            for row, problems in zip(self.rows, self.problems, strict=True)
            if row.engines and not problems.errors
        ]
        return [
            self.meanings.shortfall(row.text, rivals)
            if self.meanings and not row.is_learned
            else Shortfall()
            for row in self.rows
        ]

    @cached_property
    def character_ngrams(self) -> ngrams.Counts:
        """The character n-grams of the rows, followed by those of the near matches."""
        texts = [*self.texts, *self.near_match_texts]
        return ngrams.count([ngrams.characters(text) for text in texts], MAX_CHARACTER_ORDER)

    @cached_property
    def differences(self) -> wording.Differences:
        """The n-grams in which the rows differ."""
        words = ngrams.count([ngrams.words(row) for row in self.tokens], wording.WORD_ORDER)
        return wording.differences(self.character_ngrams, words, self.vote_shares)

    @cached_property
    def spread(self) -> float:
        """How much the rows differ, from 1 up. The more they do, the less n-grams can predict."""
        return float((1 + self.differences.variance.sum() / 4) ** 0.5)

    @cached_property
    def word_preferences(self) -> dict[str, float]:
        """The user's preference for each word that some rows have and others lack."""
        if not self.taste.has_picks:
            return {}
        sets = [set(row) for row in self.tokens]
        words = [
            word
            for word in set.union(*sets) - set.intersection(*sets)
            # Whether a row has a “not” is a matter of meaning, and never of taste.
            if word[0].isalpha() and not is_negation(word, base(self.language))
        ]
        preferences = self.taste.preferences(wording.word_keys(words))
        return dict(zip(words, preferences.tolist(), strict=True))

    @cached_property
    def formalities(self) -> Floats:
        """1 for a formal row, -1 for an informal one, and otherwise 0."""
        return wording.formalities(self.texts, self.language)

    @cached_property
    def member_weights(self) -> Floats:
        """For each near match: 1, or less if another member picked it."""
        weights = np.ones(len(self.near_matches))
        for i, (phrase, _) in enumerate(self.near_matches):
            if self.taste.has_picks and phrase.origin != "import" and phrase.user != self.user:
                weights[i] = OTHER_MEMBERS_WEIGHT
        return weights

    @cached_property
    def near_match_weights(self) -> Floats:
        """For each near match: how much it counts, by its similarity and by who picked it."""
        return self.member_weights * [match.similarity for match in self.near_matches]

    @cached_property
    def bleu(self) -> Floats:
        """Each row's BLEU against the near matches, from 0 to 1. There must be near matches."""
        return bleu.against(self.tokens, [tokens(text) for text in self.near_match_texts])
