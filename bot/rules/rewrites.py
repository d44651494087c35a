"""Rewrites: learns which of an engine's words a user keeps replacing, and replaces them too."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from bot.rules.tokenising import value_spans
from bot.rules.variables import VALUE, has_variable
from bot.text import words

MAX_NGRAM_TOKENS = 4  # on either side of a rewrite
MAX_EDIT_CHARACTERS = 2_000  # in a text that is learned from
MAX_OUTCOMES = 16  # only an n-gram's latest outcomes count

# A replacement becomes a rewrite once it was made this often, and makes up these shares.
MIN_TIMES_MADE = 2
MAJORITY_OF_CLEAR_OUTCOMES = 0.5
MIN_SHARE_OF_ALL_OUTCOMES = 0.25

# What became of an n-gram in a pick: the same words, other words, or None if that is unclear.
Outcome = str | None


class Replacement(NamedTuple):
    """The words that a user usually puts in place of an n-gram, and how often they did."""

    text: str
    times_made: int


class _Tokens:
    """A text's tokens, with VALUE for each part that no rewrite may touch.

    Those parts are the values, the line breaks and the given `untouchable` texts.
    """

    def __init__(self, text: str, untouchable: Collection[str] = ()) -> None:
        self.tokens: list[str] = []
        self._text = text
        self._starts: list[int] = []
        self._ends: list[int] = []
        in_values: set[int] = set()
        for start, end in value_spans(text, untouchable):
            in_values.update(range(start, end))
        end = 0
        for segment in words.split(text):
            start, end = end, end + len(segment)
            is_line_break = "\n" in segment
            if is_line_break or not segment.isspace():
                self.tokens.append(VALUE if is_line_break or start in in_values else segment)
                self._starts.append(start)
                self._ends.append(end)

    def ngrams(self) -> Iterator[range]:
        """Yields the token positions of each n-gram that may be rewritten."""
        for start in range(len(self.tokens)):
            for last in range(start, min(start + MAX_NGRAM_TOKENS, len(self.tokens))):
                if self.tokens[last] == VALUE:
                    break
                yield range(start, last + 1)

    def can_rewrite(self, ngram: range) -> bool:
        return len(ngram) <= MAX_NGRAM_TOKENS and VALUE not in self.tokens[ngram.start : ngram.stop]

    def character_span(self, ngram: range) -> tuple[int, int]:
        return self._starts[ngram.start], self._ends[ngram.stop - 1]

    def text_of(self, ngram: range) -> str:
        start, end = self.character_span(ngram)
        return self._text[start:end]


def outcomes(offered: str, picked: str) -> dict[str, Outcome]:
    """Returns what became of each n-gram of the offered text in the picked one."""
    if max(len(offered), len(picked)) > MAX_EDIT_CHARACTERS or has_variable(picked):
        return {}
    before, after = _Tokens(offered), _Tokens(picked)
    picked_ngrams = set(map(after.text_of, after.ngrams()))
    found: dict[str, Outcome] = {}
    for text in map(before.text_of, before.ngrams()):
        found[text] = text if text in picked_ngrams else None
    for old, new in _replaced_ranges(before.tokens, after.tokens):
        if before.can_rewrite(old) and after.can_rewrite(new):
            found[before.text_of(old)] = after.text_of(new)
    return found


def usual_replacement(old: str, latest: Sequence[Outcome]) -> Replacement | None:
    """Returns what the user usually replaces an n-gram with, given its latest outcomes."""
    clear = Counter(outcome for outcome in latest if outcome is not None)
    if not clear:
        return None
    [(new, times_made)] = clear.most_common(1)
    is_usual = (
        times_made >= MIN_TIMES_MADE
        and times_made > MAJORITY_OF_CLEAR_OUTCOMES * clear.total()
        and times_made >= MIN_SHARE_OF_ALL_OUTCOMES * len(latest)
    )
    return Replacement(new, times_made) if is_usual and new != old else None


def of_one_word(replacements: Mapping[str, str]) -> dict[str, str]:
    """Returns the rewrites that change at most one word, and so no sentence's construction."""
    return {
        old: new
        for old, new in replacements.items()
        if len(words.words(old)) == len(words.words(new)) <= 1
    }


def apply(text: str, replacements: Mapping[str, str], untouchable: Collection[str] = ()) -> str:
    """Returns the text with the replacements made. Where two overlap, the longer one is made."""
    applicable = {}
    for old, new in replacements.items():
        is_added_already = old in new and new in text
        if old in text and not is_added_already:
            applicable[old] = new
    if not applicable:
        return text

    tokens = _Tokens(text, untouchable)
    matches = [ngram for ngram in tokens.ngrams() if tokens.text_of(ngram) in applicable]
    chosen = []
    taken: set[int] = set()
    for ngram in sorted(matches, key=len, reverse=True):
        if taken.isdisjoint(ngram):
            taken.update(ngram)
            chosen.append(ngram)
    for ngram in sorted(chosen, key=tokens.character_span, reverse=True):
        start, end = tokens.character_span(ngram)
        text = _join(text[:start], applicable[tokens.text_of(ngram)], text[end:])
    return text


def _replaced_ranges(before: list[str], after: list[str]) -> Iterator[tuple[range, range]]:
    """Yields the positions of replaced tokens, with those of the tokens in their place."""
    old_start = new_start = 0
    for old_end, new_end, unchanged in Indel.opcodes(before, after).as_matching_blocks():
        old, new = range(old_start, old_end), range(new_start, new_end)
        if old and new:
            yield old, new
        elif old or new:
            # An insertion or a deletion is a replacement that includes a neighbouring token.
            if old_start > 0 and new_start > 0:
                yield range(old_start - 1, old_end), range(new_start - 1, new_end)
            if unchanged > 0:
                yield range(old_start, old_end + 1), range(new_start, new_end + 1)
        old_start, new_start = old_end + unchanged, new_end + unchanged


def _join(before: str, new: str, after: str) -> str:
    """Joins the parts, and corrects the spaces where a word replaces punctuation or the reverse."""
    if new[0] in ".,":
        before = before.rstrip(" ")
    elif _is_cased(before[-1:]) and _is_cased(new[0]):
        before += " "
    if _is_cased(new[-1]) and _is_cased(after[:1]):
        new += " "
    return before + new + after


def _is_cased(character: str) -> bool:
    """Whether it is a letter of a script with capitals, and so with spaces between words."""
    return character.lower() != character.upper()
