"""Judges a message's rows by their embeddings.

The encoder is a guard, not a score: among good rows it prefers the most literal one. So it is
asked only whether a row is about something else, and which of two nearly equal rows is right.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bot.checks.meaning import differences, embeddings
from bot.checks.meaning.differences import Difference
from bot.checks.meaning.embeddings import Embedding

# A row less similar to the message than this limit is about something else. The limit rises with
# the tokens of the two texts, since a short one may be an idiom with no word in common.
UNRELATED_TOKENS, UNRELATED_LIMITS = (6, 18), (0.2, 0.4)
# A token that is less similar than this to every token of the message has no counterpart there.
COUNTERPART_FROM = 0.65


class Shortfall(NamedTuple):
    """How a row falls behind a nearly equal one in matching the message."""

    tokens: float = 0  # by how many of the message's tokens, as `matched_tokens` counts
    is_clear: bool = False  # where they differ, nothing that the row has is in the message
    difference: Difference = Difference()


class Comparison:
    """The embeddings of one message and of its rows."""

    def __init__(self, message: Embedding, rows: Mapping[str, Embedding]) -> None:
        self._message = message
        self._rows = rows  # by the row's text

    def is_unrelated(self, text: str) -> bool:
        """Whether the row has little to do with the message."""
        row = self._rows.get(text)
        if not row:
            return False
        tokens = max(len(self._message.tokens), len(row.tokens))
        limit = float(np.interp(tokens, UNRELATED_TOKENS, UNRELATED_LIMITS))
        return embeddings.sentence_similarity(self._message, row) < limit

    def similarity(self, one: str, other: str) -> float:
        """Returns how alike two rows are in meaning, from about 0 to 1."""
        if one not in self._rows or other not in self._rows:
            return 1
        return embeddings.sentence_similarity(self._rows[one], self._rows[other])

    def has_counterpart(self, text: str, word: str) -> bool:
        """Whether the message has something that this word of the row may translate."""
        row = self._rows.get(text)
        if not row or word not in row.text:
            return False
        start = row.text.index(word)
        return self._has_counterpart(row, [(start, start + len(word))])

    def shortfall(self, text: str, rivals: Sequence[str]) -> Shortfall:
        """Returns the row's worst shortfall against the rivals that are nearly equal to it."""
        found = (self._shortfall(text, rival) for rival in rivals if rival != text)
        return max(found, key=lambda each: (each.is_clear, each.tokens), default=Shortfall())

    def _shortfall(self, text: str, rival_text: str) -> Shortfall:
        message, row, rival = self._message, self._rows.get(text), self._rows.get(rival_text)
        if not row or not rival or any(each.is_truncated for each in (message, row, rival)):
            return Shortfall()
        difference = differences.between(row.text, rival.text)
        if not difference:
            return Shortfall()
        tokens = embeddings.matched_tokens(message, rival) - embeddings.matched_tokens(message, row)
        if tokens <= 0:
            return Shortfall()
        if not self._has_counterpart(row, difference.own_spans):
            return Shortfall(tokens, difference.is_simple, difference)
        # A word that was left untranslated matches the message best of all, and is no better.
        if difference.rival_words and difference.rival_words.casefold() in message.text.casefold():
            return Shortfall()
        return Shortfall(tokens, False, difference)

    def _has_counterpart(self, row: Embedding, spans: Sequence[tuple[int, int]]) -> bool:
        """Whether any token within these parts of the row is like a token of the message."""
        best_matches = embeddings.token_similarities(row, self._message).max(1)
        return any(
            best_match >= COUNTERPART_FROM
            for (token_start, token_end), best_match in zip(
                row.token_spans, best_matches.tolist(), strict=True
            )
            if any(token_start < end and start < token_end for start, end in spans)
        )
