"""Faults that show in a text's outline: it is cut off, loops, or has an assistant's remarks."""

import re
from collections.abc import Sequence
from statistics import median

from rapidfuzz.distance import Indel

from bot.notes import Note
from bot.text.languages import base
from bot.text.scripts import HAN, HANGUL, KANA, MARKS, UNSPACED

# How long a language's texts are beside English ones, where that is off by over a tenth.
_WORDINESS = {"ar": 0.86, "he": 0.75} | dict.fromkeys(
    ("bg", "ca", "de", "el", "fr", "it", "nl", "ro", "ta"), 1.15
)
# How many more letters than one a character of these scripts is worth.
_DENSE = [
    (re.compile(f"[{chars}]+"), more) for chars, more in ((HAN, 2.5), (KANA, 0.8), (HANGUL, 1.2))
]
_SLACK = 10  # letters added to both sides of a ratio, since short texts vary most

# Limits on a row's size, as a share of the size expected.
_TOO_SHORT = 0.5
_LACKS_SENTENCE = 0.75
_BREAKS_OFF = 0.88
_ROOM_FOR_MORE = 1.1
_TOO_LONG = 2.0

_STOPS = ".!?…。！？؟।۔։።။;"
_CLOSERS = " \"'”“’»«)]）」』*_"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_SENTENCE_BREAK = re.compile(rf"(?:[.!?؟।۔{_EMOJI}]\S?\s+|[。！？]|\n)(?=\W{{0,2}}\w)")
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}](?:[^\W{UNSPACED}]|[{MARKS}])*")
_MARKUP = re.compile(r"```|\*\*|</?[a-z_|]+>")
_ASIDE = re.compile(r"[:：(（\[]")
_ABOUT_TRANSLATING = re.compile(
    r"transla|übersetz|tradu[cçzit]|vertal|översätt|overs[æe]t|t[łl]umacz|p[řr]eklad|çevir|fordít"
    r"|käännös|terjemah|bản dịch|пере[вк][оеёл]|прево|μετάφρασ|תרגו|ترجم|अनुवाद|แปล|[翻直意][译譯訳]"
    r"|[译譯訳]文|語訳|번역"
)
_ASSISTANT = re.compile(
    r"\bas an ai\b|language model|\bi(?:'m| am) (?:sorry, but|unable to)|\bi can(?:'|no)t (?:assist|help)"
    r"|hope this helps|let me know if|^(?:sure|certainly|of course)[,!] here"
)
_NOTE = re.compile(
    r"[(（\[.!?。] ?(?:not[ea]|hinweis|anmerkung|remarque|uwaga|poznámka|примечание|примітка|注意?|참고) ?[:：]"
)


class Outline:
    """What can be told of a text without knowing its language's words."""

    def __init__(self, whole: str, text: str, language: str) -> None:
        """`text` is the `whole` without its protected spans."""
        self.text = text
        self.lines = sum(1 for line in whole.splitlines() if line.strip())
        self.lower = text.lower()
        dense = 0.0
        if not text.isascii() and max(text) >= "\u3000":
            dense = sum(more * len("".join(chars.findall(text))) for chars, more in _DENSE)
        self.size = (len(text) + dense) / _WORDINESS.get(base(language), 1) + _SLACK
        self.sentences = len(_SENTENCE_BREAK.findall(whole)) + 1
        last = text.rstrip(_CLOSERS)[-1:] or " "
        # Thai and Lao have no full stop.
        self.finished = last in _STOPS or base(language) in ("th", "lo")
        self.stopped = last in _STOPS
        self.asks = any(mark in text for mark in "?？؟") or (base(language) == "el" and ";" in text)


def faults(source: Outline, rows: Sequence[Outline], sound: Sequence[bool]) -> list[Note | None]:
    """The fault in each row's outline. `sound` tells which rows the other checks have passed.

    Rows are never counted: one whole row shows up any number that are cut off.
    """
    whole = [row for row, ok in zip(rows, sound, strict=True) if ok and _is_like(source, row)]
    return [_fault(source, row, [other for other in whole if other is not row]) for row in rows]


def _is_like(source: Outline, row: Outline) -> bool:
    return (
        row.lines == source.lines
        and row.finished >= source.stopped
        and 0.7 < row.size / source.size < 1.5
    )


def _fault(source: Outline, row: Outline, others: list[Outline]) -> Note | None:
    # Other rows know how wordy this message is in the target language; the source keeps them honest.
    peers = [other.size for other in others if other.sentences >= min(source.sentences, 2)]
    expected = source.size ** (1 / 3) * median(peers) ** (2 / 3) if peers else source.size
    ratio = row.size / expected
    if ratio > 1 and _loops(source, row):
        return Note("It repeats itself.")
    if _has_remarks(source, row, ratio):
        return Note("It adds text that the original doesn't have.")
    if _is_cut_off(source, row, ratio, others):
        return Note("Part of the message seems to be missing.")
    if row.lines < source.lines:
        return Note("Line breaks are missing.")
    if _answers(source, row, others):
        return Note("The original asks a question, and this doesn't.")
    return None


def _is_cut_off(source: Outline, row: Outline, ratio: float, others: list[Outline]) -> bool:
    if ratio < _TOO_SHORT or (ratio < _LACKS_SENTENCE and row.sentences < source.sentences):
        return True
    if ratio < _BREAKS_OFF and source.stopped and not row.finished:
        return True
    suspect = row.sentences < source.sentences or not (row.stopped or source.stopped)
    return ratio < _BREAKS_OFF and suspect and any(_is_part(source, row, other) for other in others)


def _is_part(source: Outline, row: Outline, whole: Outline) -> bool:
    """Whether the row reads like one end of another, whose size suits the source better."""
    if row.size > 0.85 * whole.size or row.size * whole.size > 1.1 * source.size**2:
        return False
    length = len(row.lower)
    sample = min(length, 300)
    head = Indel.normalized_similarity(row.lower[-sample:], whole.lower[length - sample : length])
    tail = Indel.normalized_similarity(row.lower[:sample], whole.lower[-length:][:sample])
    entire = Indel.normalized_similarity(row.lower[-2000:], whole.lower[-2000:])
    return max(head, tail) > max(0.7, entire + 0.08)


def _loops(source: Outline, row: Outline) -> bool:
    excess = _repeated(row.lower)
    return excess > 0 and _repeated(source.lower, lenient=True) * 3 < excess


def _repeated(text: str, lenient: bool = False) -> int:
    """The most tokens in a row that only say again what came just before, if that is a loop."""
    tokens = _TOKEN.findall(text)
    pairs = list(zip(tokens, tokens[1:], strict=False))
    if len(pairs) - len(set(pairs)) < (0 if lenient else 2):
        return 0
    seen: dict[object, int] = {}
    most = run = period = 0
    for index, token in enumerate(tokens):
        key = pairs[index] if index < len(pairs) and not lenient else token
        if period and token == tokens[index - period]:
            run += 1
        else:
            period = index - seen.get(key, index)
            run = 1 if period else 0
        seen[key] = index
        # Twice is a loop only for a whole clause; a word or two must come four or three times.
        if run >= max(period, 1 if lenient else 3 if period == 1 else 4):
            most = max(most, run)
    return most


def _has_remarks(source: Outline, row: Outline, ratio: float) -> bool:
    if ratio > _TOO_LONG or row.lines > source.lines:
        return True
    if ("<" in row.text or "**" in row.text or "`" in row.text) and _MARKUP.search(row.lower):
        return not re.search("[<*`]", source.text)
    if len(_ASIDE.findall(row.text)) > len(_ASIDE.findall(source.text)):
        if _ABOUT_TRANSLATING.search(row.lower) and not _ABOUT_TRANSLATING.search(source.lower):
            return True
        if ratio > _ROOM_FOR_MORE and _NOTE.search(row.lower):
            return True
    more = row.sentences > source.sentences and ratio > _ROOM_FOR_MORE
    return more and bool(_ASSISTANT.search(row.lower)) and not _ASSISTANT.search(source.lower)


def _answers(source: Outline, row: Outline, others: list[Outline]) -> bool:
    lone_question = source.sentences == 1 and source.asks
    return lone_question and not row.asks and any(other.asks for other in others)
