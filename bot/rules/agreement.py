"""The words beside a count or a name depend on it. An engine knows how; a template does not."""

from collections.abc import Iterator

import regex
from rapidfuzz.distance import Prefix

from bot.rules.patterns import Match

STEM, ENDING = 2, 3  # letters: the shortest, and the longest

_COUNT = regex.compile(r"\d{1,3}(?:[.,]\d+)?")  # a longer number is a label, and governs nothing
_WORD = regex.compile(r"\w+")
_LAST_WORD = regex.compile(r"(?r)(?:\w+ )?\Z")
_NEXT_WORDS = regex.compile(r"(?: \p{L}+){0,2}")
_NEXT_WORD = regex.compile(r"(?: \p{L}+)?")


def mended(text: str, match: Match, engine: str) -> str:
    """With the engine's endings where the two have a count or a name in the same construction."""
    for copy in _governing(match):
        (head, lead, tail), (_, their_lead, their_tail) = _around(copy, text), _around(copy, engine)
        if tail is None or their_tail is None:
            continue
        if copy in match.names and tail.startswith((",", "!")) and _inflects(lead, their_lead):
            lead = their_lead
        # After another preposition, another case may be right.
        if lead == their_lead:
            for ours, theirs in _endings(tail, their_tail):
                tail = tail.replace(f" {ours}", f" {theirs}", 1)
        text = head + lead + copy + tail
    return text


def is_in_doubt(text: str, match: Match, engine: str) -> bool:
    """Whether the engine differs beside a count or a name: in endings, or nowhere else."""
    theirs = text
    for copy in _governing(match):
        head, lead, tail = _around(copy, theirs)
        _, their_lead, their_tail = _around(copy, engine)
        if tail is None or their_tail is None:
            continue
        if any(_endings(tail, their_tail)):
            return True
        tail = _first(_NEXT_WORD, their_tail) + tail.removeprefix(_first(_NEXT_WORD, tail))
        theirs = head + (their_lead if copy in match.names else lead) + copy + tail
    return theirs != text and _WORD.findall(theirs) == _WORD.findall(engine)


def _governing(match: Match) -> list[str]:
    return [copy for copy in match.copies if copy in match.names or _COUNT.fullmatch(copy)]


def _around(copy: str, text: str) -> tuple[str, str, str | None]:
    """The text up to the word before the copy, that word, and what follows if it is there."""
    head, *tail = regex.split(rf"(?<!\w){regex.escape(copy)}(?!\w)", text, maxsplit=1)
    lead = _first(_LAST_WORD, head)
    return head.removesuffix(lead), lead, tail[0] if tail else None


def _first(pattern: regex.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""


def _endings(tail: str, their_tail: str) -> Iterator[tuple[str, str]]:
    """The first words of the two, as long as they are forms of each other, where they differ."""
    words = (_first(_NEXT_WORDS, each).split() for each in (tail, their_tail))
    for ours, theirs in zip(*words, strict=False):
        if ours != theirs:
            if not _inflects(ours, theirs):
                return
            yield ours, theirs


def _inflects(ours: str, theirs: str) -> bool:
    stem = Prefix.similarity(ours, theirs)
    return stem >= STEM and max(len(ours.strip()), len(theirs.strip())) - stem <= ENDING
