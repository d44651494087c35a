"""The user's repeated edits: which words of an engine's text they change, and to what."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from rapidfuzz.distance import Indel

from bot.rules import patterns
from bot.text import words

MAX_TOKENS = 4  # on either side of a change
MAX_CHARACTERS = 2_000  # of an edit that is learned from
REMEMBERED = 16  # the latest chances that decide
TIMES = 2

_FIXED = "\ufdd0"  # stands for a number, a link or a line break, which no rewrite touches


class _Text:
    """Tokens and where they are."""

    def __init__(self, text: str, kept: Collection[str] = ()) -> None:
        self.text = text
        self.tokens: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        fixed = {i for start, end in patterns.values(text, kept) for i in range(start, end)}
        end = 0
        for segment in words.segments(text):
            start, end = end, end + len(segment)
            if not segment.isspace() or "\n" in segment:
                self.tokens.append(_FIXED if start in fixed or "\n" in segment else segment)
                self.starts.append(start)
                self.ends.append(end)

    def stretch(self, start: int, end: int) -> str:
        return self.text[self.starts[start] : self.ends[end - 1]]

    def stretches(self) -> Iterator[tuple[int, int]]:
        for start in range(len(self.tokens)):
            for end in range(start + 1, min(start + MAX_TOKENS, len(self.tokens)) + 1):
                if self.tokens[end - 1] == _FIXED:
                    break
                yield start, end


def outcomes(offered: str, chosen: str) -> dict[str, str | None]:
    """What became of each stretch of the offered text: itself, other words, or None if unclear."""
    if max(len(offered), len(chosen)) > MAX_CHARACTERS or patterns.VARIABLE.search(chosen):
        return {}
    before, after = _Text(offered), _Text(chosen)
    kept = {after.stretch(*span) for span in after.stretches()}
    olds = [before.stretch(*span) for span in before.stretches()]
    found: dict[str, str | None] = {old: old if old in kept else None for old in olds}
    for i, j, k, m in _changes(before.tokens, after.tokens):
        old, new = before.tokens[i:j], after.tokens[k:m]
        if max(len(old), len(new)) <= MAX_TOKENS and _FIXED not in old + new:
            found[before.stretch(i, j)] = after.stretch(k, m)
    return found


def _changes(a: list[str], b: list[str]) -> Iterator[tuple[int, int, int, int]]:
    i = k = 0
    for j, m, size in Indel.opcodes(a, b).as_matching_blocks():
        if i < j and k < m:
            yield i, j, k, m
            if j - i == m - k:
                yield from ((i + n, i + n + 1, k + n, k + n + 1) for n in range(j - i))
        elif i < j or k < m:
            # What is only added or dropped is known by its neighbours.
            if i and k:
                yield i - 1, j, k - 1, m
            if size:
                yield i, j + 1, k, m + 1
        i, k = j + size, m + size


def verdict(old: str, latest: Sequence[str | None]) -> tuple[str | None, int]:
    """The change that was made twice and more often than not, if any, and how often."""
    counts = Counter(new for new in latest if new is not None)
    for new, made in counts.most_common(1):
        if new != old and made >= TIMES and made > counts.total() / 2 and made >= len(latest) / 4:
            return new, made
    return None, 0


def apply(text: str, rewrites: Mapping[str, str], kept: Collection[str] = ()) -> str:
    """Longer stretches go first. Whatever is in `kept` is left alone."""
    # What adds a word must not add it a second time.
    rewrites = {
        old: new
        for old, new in rewrites.items()
        if old in text and not (old in new and new in text)
    }
    if not rewrites:
        return text
    parsed = _Text(text, kept)
    found = [span for span in parsed.stretches() if parsed.stretch(*span) in rewrites]
    taken: set[int] = set()
    chosen = []
    for start, end in sorted(found, key=lambda span: span[0] - span[1]):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen.append((start, end))
    for start, end in sorted(chosen, reverse=True):
        new = rewrites[parsed.stretch(start, end)]
        text = _joined(text[: parsed.starts[start]], new, text[parsed.ends[end - 1] :])
    return text


def _joined(before: str, new: str, after: str) -> str:
    """Mends the spaces where a word takes the place of a mark, or a mark that of a word."""
    if new[0] in ".,":
        before = before.rstrip(" ")
    elif _is_cased(before[-1:]) and _is_cased(new[0]):
        before += " "
    return before + new + " " * (_is_cased(new[-1]) and _is_cased(after[:1])) + after


def _is_cased(character: str) -> bool:
    return character.lower() != character.upper()
