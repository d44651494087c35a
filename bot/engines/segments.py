"""Splits a message into segments that an engine can take, and joins their translations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from bot.engines.base import Engine, Hypotheses
from bot.engines.masking import MARKER, Masked
from bot.records import Pair
from bot.text import languages, spans, words
from bot.text.sentences import has_words, sentences

Fits = Callable[[str], bool]  # whether a text is short enough to be one segment
Splitter = Callable[[str], list[str]]

_LINE = regex.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_INDENT_AND_BULLET = regex.compile(r"\s*(?:(?:[-–—*•·>]+|\d{1,2}\))\s+)?")
_EMOJI = regex.compile(spans.EMOJI)
_MARKER_OR_CHARACTER = regex.compile(rf"{MARKER.pattern}|.", regex.DOTALL)
_SCRIPTS_WITHOUT_SPACES = ("Hans", "Hant", "Jpan")


@dataclass(frozen=True, slots=True)
class SegmentedText:
    """A text as the segments to translate, and the gaps around them that stay as they are."""

    segments: tuple[str, ...]
    gaps: tuple[str, ...]  # the one before each segment
    ending: str  # what follows the last segment

    def join(self, translations: Sequence[str]) -> str:
        """Returns the text with a translation in the place of each segment."""
        parts = [gap + text for gap, text in zip(self.gaps, translations, strict=True)]
        return "".join(parts) + self.ending


def split_lines(masked: Masked) -> SegmentedText:
    """Makes a segment of each line that has words.

    Indents, bullets and emoji at either end of a line go into the gaps.
    """
    text = masked.text
    segments = []
    gaps = []
    position = 0
    for line in _LINE.finditer(text):
        if not has_words(line[0]):
            continue
        segment = _INDENT_AND_BULLET.sub("", line[0], count=1).rstrip()
        if masked.hidden:
            segment = _strip_emoji(segment, masked.hidden)
        if segment:
            start = text.index(segment, line.start())
            gaps.append(text[position:start])
            segments.append(segment)
            position = start + len(segment)
    return SegmentedText(tuple(segments), tuple(gaps), text[position:])


def split_to_fit(
    lines: SegmentedText, pair: Pair, fits: Fits, *, by_sentence: bool
) -> SegmentedText:
    """Splits lines that are too long at sentences, then at clauses, words and characters.

    With `by_sentence`, every line is split into sentences, however short it is.
    """
    if not by_sentence and all(map(fits, lines.segments)):
        return lines
    separator = "" if languages.script(pair.target) in _SCRIPTS_WITHOUT_SPACES else " "
    segments: list[str] = []
    gaps: list[str] = []
    for gap, line in zip(lines.gaps, lines.segments, strict=True):
        parts = []
        for sentence in sentences(line, pair.source):
            parts += _split_until_fitting(sentence, fits, _SPLITTERS)
        if not by_sentence:
            parts = list(_merge_while_fitting(parts, fits))
        parts = [part.strip() for part in parts if part.strip()]
        segments += parts
        gaps.append(gap)
        gaps += [separator] * (len(parts) - 1)
    return SegmentedText(tuple(segments), tuple(gaps), lines.ending)


def in_batches(segments: Sequence[str], engine: Engine) -> Iterator[list[str]]:
    """Yields the segments in order, as many at a time as fit into one call."""
    batch: list[str] = []
    batch_size = 0
    for segment in segments:
        size = engine.size(segment)
        is_full = len(batch) == engine.max_segments or batch_size + size > engine.max_size
        if batch and is_full:
            yield batch
            batch = []
            batch_size = 0
        batch.append(segment)
        batch_size += size
    yield batch


def join_hypotheses(
    results: Sequence[Hypotheses], text: SegmentedText, masked: Masked
) -> tuple[str, ...]:
    """Returns the message's distinct hypotheses, given those of its segments.

    The nth is made of each segment's nth hypothesis, or of its last if it has fewer.
    """
    joined = []
    for rank in range(max(map(len, results))):
        translations = [hypotheses[min(rank, len(hypotheses) - 1)] for hypotheses in results]
        joined.append(masked.restore(text.join(translations)))
    return tuple(dict.fromkeys(joined))


def _strip_emoji(line: str, hidden: Sequence[str]) -> str:
    """Returns a masked line without the markers at either end that stand for emoji."""
    emoji = [marker for marker in MARKER.finditer(line) if _EMOJI.fullmatch(hidden[int(marker[1])])]
    start = 0
    for marker in emoji:
        if not line[start : marker.start()].strip():
            start = marker.end()
    end = len(line)
    for marker in reversed(emoji):
        if not line[marker.end() : end].strip():
            end = marker.start()
    return line[start:end].strip()


def _split_until_fitting(text: str, fits: Fits, splitters: Sequence[Splitter]) -> list[str]:
    """Splits with the first splitter, and with the next ones where a part is still too long."""
    if fits(text) or not splitters:
        return [text]
    split, *finer_splitters = splitters
    parts = []
    for part in split(text):
        parts += _split_until_fitting(part, fits, finer_splitters)
    return list(_merge_while_fitting(parts, fits))


def _merge_while_fitting(parts: Iterable[str], fits: Fits) -> Iterator[str]:
    """Yields runs of neighbouring parts, each joined into as long a text as fits."""
    merged = ""
    for part in parts:
        if merged and not fits(merged + part):
            yield merged
            merged = ""
        merged += part
    yield merged


def _split_at_clauses(text: str) -> list[str]:
    return regex.split(r"(?<=[,;:] |[，；：、])", text)


def _split_at_spaces(text: str) -> list[str]:
    return regex.split(r"(?<=\s)", text)


def _split_at_word_boundaries(text: str) -> list[str]:
    """Splits scripts that have no spaces into words, without cutting through a marker."""
    parts = []
    for part in regex.split(r"(\[\d+\])", text):
        if MARKER.fullmatch(part):
            parts.append(part)
        else:
            parts += words.split(part)
    return parts


def _split_at_characters(text: str) -> list[str]:
    return [match[0] for match in _MARKER_OR_CHARACTER.finditer(text)]


# From the one that harms a translation least to the one that harms it most.
_SPLITTERS = (_split_at_clauses, _split_at_spaces, _split_at_word_boundaries, _split_at_characters)
