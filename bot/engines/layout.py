"""Taking a message apart into pieces that an engine can take, and putting it together again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import regex

from bot.engines.masking import MARKER, Masked
from bot.records import Pair
from bot.text import languages, spans, words
from bot.text.sentences import has_words, sentences

Fits = Callable[[str], bool]

_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_LINE = regex.compile(rf"[^{_BREAKS}]+")
_BULLET = regex.compile(r"\s*(?:(?:[-–—*•·>]+|\d{1,2}\))\s+)?")
_EMOJI = regex.compile(spans.EMOJI)
_ATOM = regex.compile(rf"{MARKER.pattern}|.", regex.DOTALL)
_UNSPACED_SCRIPTS = ("Hans", "Hant", "Jpan")


@dataclass(frozen=True, slots=True)
class Layout:
    pieces: tuple[str, ...]
    gaps: tuple[str, ...]  # what stands before each piece, and after the last

    def join(self, translations: Sequence[str]) -> str:
        pairs = zip(self.gaps, (*translations, ""), strict=True)
        return "".join(gap + translation for gap, translation in pairs)


def lines(masked: Masked) -> Layout:
    """A piece for each line with words. Bullets, indents and outer emoji stay in the gaps."""
    text = masked.text
    pieces, gaps, position = [], [], 0
    for line in _LINE.finditer(text):
        if piece := _wording(line[0], masked.hidden):
            start = text.index(piece, line.start())
            gaps.append(text[position:start])
            pieces.append(piece)
            position = start + len(piece)
    return Layout(tuple(pieces), (*gaps, text[position:]))


def fitted(layout: Layout, pair: Pair, fits: Fits, *, by_sentence: bool) -> Layout:
    """Splits lines that don't fit at sentences, and sentences that don't at clauses or words."""
    if not by_sentence and all(map(fits, layout.pieces)):
        return layout
    space = "" if languages.script(pair.target) in _UNSPACED_SCRIPTS else " "
    pieces: list[str] = []
    gaps: list[str] = []
    for gap, line in zip(layout.gaps, layout.pieces, strict=False):
        parts = [part for s in sentences(line, pair.source) for part in _shortened(s, fits)]
        parts = [p.strip() for p in (parts if by_sentence else _packed(parts, fits)) if p.strip()]
        pieces += parts
        gaps += [gap] + [space] * (len(parts) - 1)
    return Layout(tuple(pieces), (*gaps, layout.gaps[-1]))


def _wording(line: str, hidden: Sequence[str]) -> str:
    if not has_words(line):
        return ""
    line = _BULLET.sub("", line, count=1).rstrip()
    if not hidden:
        return line
    start, end = 0, len(line)
    emoji = [m.span() for m in MARKER.finditer(line) if _EMOJI.fullmatch(hidden[int(m[1])])]
    for left, right in emoji:
        if not line[start:left].strip():
            start = right
    for left, right in reversed(emoji):
        if not line[right:end].strip():
            end = left
    return line[start:end].strip()


def _clauses(text: str) -> list[str]:
    return regex.split(r"(?<=[,;:] |[，；：、])", text)


def _words(text: str) -> list[str]:
    return regex.split(r"(?<=\s)", text)


def _unspaced_words(text: str) -> list[str]:
    stretches = regex.split(r"(\[\d+\])", text)
    return [w for s in stretches for w in ([s] if MARKER.fullmatch(s) else words.segments(s))]


def _characters(text: str) -> list[str]:
    return [atom[0] for atom in _ATOM.finditer(text)]


def _shortened(
    text: str,
    fits: Fits,
    splitters: Sequence[Callable[[str], list[str]]] = (
        _clauses,
        _words,
        _unspaced_words,
        _characters,
    ),
) -> list[str]:
    if fits(text) or not splitters:
        return [text]
    parts = [
        short for part in splitters[0](text) for short in _shortened(part, fits, splitters[1:])
    ]
    return list(_packed(parts, fits))


def _packed(parts: Sequence[str], fits: Fits) -> Iterator[str]:
    held = ""
    for part in parts:
        if held and not fits(held + part):
            yield held
            held = ""
        held += part
    yield held
