"""Joins the lines of hard-wrapped sentences, as in an e-mail or a text copied from a PDF."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from bot.text import common_words, scripts, sentences, spans

# Widths are in columns, of which a Chinese or Japanese character takes two.
_MIN_WIDTH = 24
_MIN_PROSE_WIDTH = 56  # verse, addresses and signatures are narrower
_MAX_WIDTH = 140
# Of the widest line's width. It is well below 1, since a PDF's letters differ in width.
_MIN_FULL_SHARE = 0.8

_MARGIN = re.compile(r"[\s>]*")  # an indent, and an e-mail's quotation marks
# A bullet, an emoji, a number or a label such as "Phone:".
_ITEM_START = regex.compile(
    r"[-–—*+#]+\s|[•·・\p{So}]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)]\s|\d+[、．]|\p{Lu}\w*:\s"
    r"|\w{1,6}："
)
_CODE_OR_TABLE = re.compile(r"[{}|\t]|\s[-+:!=]?=\s|\w\(\S*\)[;:]?$|[^\s.] {3,}\S|[-=_*]{4}")
_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}…:：]["'”’»«“)）」』]*(?:\s|$)|[。！？]""")
_FINAL_STOP = regex.compile(r"""(?r)[\p{Sentence_Terminal}…:：]["'”’»«“)）」』]*""")
_SPLIT_WORD = regex.compile(r"(?r)([\p{L}\p{M}-]*[\p{L}\p{M}]{2})[-‐\xad]")
_FIRST_WORD = regex.compile(r"[\p{L}\p{M}-]*")
_UNSPACED = re.compile(f"[{scripts.UNSPACED}\u3000-\u303f\uff01-\uff65]")


@dataclass(frozen=True, slots=True)
class _Line:
    """A line of a message."""

    original: str  # with its margin and its line break
    text: str  # without them
    width: int
    quotation_depth: int
    is_prose: bool


def unwrap(text: str, verbatim: tuple[str, ...] = ()) -> str:
    """Returns the text with each hard-wrapped sentence on one line.

    Lists, verse, addresses, greetings, signatures, code and chat messages keep their lines.
    """
    if "\n" not in text:
        return text
    parts = []
    for is_prose, group in groupby(_lines(text, verbatim), key=lambda line: line.is_prose):
        lines = list(group)
        if not is_prose:
            parts += [line.original for line in lines]
            continue
        for run in _runs(lines):
            if _is_wrapped(run):
                parts.append(_join(run, text))
            else:
                parts += [line.original for line in run]
    return "".join(parts)


def _lines(text: str, verbatim: tuple[str, ...]) -> Iterator[_Line]:
    code_blocks = [
        (start, end) for start, end in spans.protected(text, verbatim) if "\n" in text[start:end]
    ]
    position = 0
    for original in text.splitlines(keepends=True):
        margin = _MARGIN.match(original)
        assert margin
        content = original[margin.end() :].rstrip()
        line_end = position + len(original)
        in_code_block = any(start < line_end and position < end for start, end in code_blocks)
        is_prose = bool(content) and not in_code_block and not _CODE_OR_TABLE.search(content)
        yield _Line(original, content, _width(original.rstrip()), margin[0].count(">"), is_prose)
        position = line_end


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(each) in "WF" for each in text)


def _runs(paragraph: Sequence[_Line]) -> Iterator[list[_Line]]:
    """Yields the paragraph's lines in runs, in which each line may continue on the next."""
    widest = max((line.width for line in paragraph if line.width <= _MAX_WIDTH), default=0)
    run = [paragraph[0]]
    for line, following in pairwise(paragraph):
        if not _may_continue(line, following, widest):
            yield run
            run = []
        run.append(following)
    yield run


def _may_continue(line: _Line, following: _Line, widest: int) -> bool:
    """Whether the line stops in mid-sentence, at a point where the next word had no room."""
    if _ITEM_START.match(following.text) or line.quotation_depth != following.quotation_depth:
        return False
    if _is_unfinished(line) and following.text[0].islower():
        return True
    if _FINAL_STOP.match(line.text) and not sentences.ends_in_abbreviation(line.text):
        return False
    next_word = following.text[0] if _UNSPACED.match(following.text) else following.text.split()[0]
    needed = line.width + 1 + _width(next_word)
    return needed >= max(_MIN_WIDTH, _MIN_FULL_SHARE * widest) and line.width <= _MAX_WIDTH


def _is_unfinished(line: _Line) -> bool:
    """Whether the line ends in a part of a word, or in a word such as "the"."""
    return bool(_SPLIT_WORD.match(line.text)) or line.text.split()[-1] in common_words.NEVER_LAST


def _is_wrapped(run: Sequence[_Line]) -> bool:
    """Whether the lines are one running text, as opposed to verse, a list or a chat's lines."""
    *full_lines, last = run
    if not full_lines:
        return False
    starts_in_capitals = all(line.text[0].isupper() for line in run[1:])
    if any(map(_is_unfinished, full_lines)) and not (starts_in_capitals and len(run) > 3):
        return True
    if not any(_SENTENCE_END.search(line.text) for line in run):
        return False
    if min(line.width for line in full_lines) >= _MIN_PROSE_WIDTH:
        return bool(_SENTENCE_END.search(last.text)) or not starts_in_capitals
    # A poet breaks lines where there is a pause, and wrapping seldom happens to.
    pauses = sum(unicodedata.category(line.text[-1]).startswith("P") for line in full_lines)
    return not starts_in_capitals and pauses <= len(full_lines) / 2


def _join(run: Sequence[_Line], message: str) -> str:
    """Returns the lines as one, with the first one's margin and the last one's line break."""
    joined = run[0].original.rstrip()
    for line in run[1:]:
        joined = _ready_for(line.text, joined, message) + line.text
    last = run[-1].original
    return joined + last[len(last.rstrip()) :]


def _ready_for(following: str, text: str, message: str) -> str:
    """Returns the text with the ending that it needs before `following`: a space, or no hyphen."""
    if _UNSPACED.match(text[-1]) or _UNSPACED.match(following):
        return text
    split_word = _SPLIT_WORD.match(text)
    first_word = _FIRST_WORD.match(following)
    assert first_word
    if not split_word or first_word[0] in common_words.CONJUNCTIONS:  # as in "pre- and post-war"
        return text + " "
    compound = f"{split_word[1]}-{first_word[0]}"
    is_compound = (
        compound.count("-") > 1
        or compound in message
        or text[-2].islower() != following[0].islower()
    )
    return text if is_compound else text[:-1]
