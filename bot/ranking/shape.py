"""Faults that show in a text's outline: it is cut off, loops, or has an assistant's remarks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from rapidfuzz import fuzz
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
_LOOP = 5  # words

_STOPS = ".!?…。！？؟।۔։።။;"
_CLOSERS = " \"'”“’»«)]）」』*_"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_SENTENCE_BREAK = re.compile(rf"(?:[.!?؟।۔{_EMOJI}]\S?\s+|[。！？]|\n)(?=\W{{0,2}}\w)")
_TOKEN = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]+|[{MARKS}])+")
_MARKUP = re.compile(r"```|\*\*|</?[a-z_|]+>")
_ASIDE = re.compile(r"[:：(（\[]")
_ABOUT_TRANSLATING = re.compile(
    r"transla|übersetz|tradu[cçzit]|vertal|översätt|overs[æe]t|t[łl]umacz|p[řr]eklad|çevir|fordít"
    r"|käännös|terjemah|bản dịch|пере[вк][оеёл]|прево|μετάφρασ|תרגו|ترجم|अनुवाद|แปล|[翻直意][译譯訳]"
    r"|[译譯訳]文|語訳|번역"
)
_ASSISTANT = re.compile(
    r"\bas an ai\b|language model|hope this helps|let me know if|(?:sure|certainly|of course)[,!] here"
    r"|\bi(?:'m| am) (?:sorry, but|unable to)|\bi can(?:'|no)t (?:assist|help)|provide the text"
)
_INTRODUCED = re.compile(r'[^"“„«]{18,80}\s["“„«](.+)["”“»]\W?', re.DOTALL)
_QUESTION = re.compile(r"[?？؟]|[かの吗嗎呢까][。.]")
_NOTE = re.compile(
    r"[(（\[.!?。] ?(?:not[ea]|hinweis|anmerkung|remarque|uwaga|poznámka|примечание|примітка|注意?|참고) ?[:：]"
)


class Outline:
    """What can be told of a text without knowing its language's words."""

    def __init__(self, whole: str, text: str, language: str) -> None:
        """`text` is the `whole` without its protected spans."""
        self.text = text
        self.lines = sum(1 for line in whole.splitlines() if line.strip())
        self.lower = whole.lower()
        dense = 0.0
        if not text.isascii() and max(text) >= "\u3000":
            dense = sum(more * len("".join(chars.findall(text))) for chars, more in _DENSE)
        self.size = (len(text) + dense) / _WORDINESS.get(base(language), 1) + _SLACK
        self.sentences = len(_SENTENCE_BREAK.findall(whole)) + 1
        last = text.rstrip(_CLOSERS)[-1:] or " "
        # Thai and Lao have no full stop.
        self.finished = last in _STOPS or base(language) in ("th", "lo")
        self.stopped = last in _STOPS
        self.asks = last in "?？؟;"
        self.english = base(language) == "en"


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
    if _has_remarks(source, row, ratio) or _is_assistant(source, row, others):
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
    if source.stopped and not row.finished and source.size > 2 * _SLACK:
        return ratio < (1 if row.sentences < source.sentences else _BREAKS_OFF)
    suspect = row.sentences < source.sentences or not (row.stopped or source.stopped)
    return ratio < _BREAKS_OFF and suspect and any(_is_part(source, row, other) for other in others)


def _is_part(source: Outline, row: Outline, whole: Outline) -> bool:
    """Whether the row reads like one end of another, whose size suits the source better."""
    if row.size > 0.85 * whole.size or row.size * whole.size > 1.1 * source.size**2:
        return False
    text = whole.lower
    breaks = [match.end() for match in _SENTENCE_BREAK.finditer(text)]
    cuts = sorted(breaks, key=lambda cut: abs(cut - len(row.lower)))[:1]
    parts = [text[: len(row.lower)], *(text[:cut] for cut in cuts), *(text[c:] for c in breaks[:1])]
    best = max(Indel.normalized_similarity(row.lower, part) for part in parts)
    return best > max(0.7, Indel.normalized_similarity(row.lower, text) + 0.08)


def _loops(source: Outline, row: Outline) -> bool:
    tokens = _TOKEN.findall(row.text.lower())
    pairs = list(pairwise(tokens))
    if len(pairs) - len(set(pairs)) < min(3, len(tokens) / 4):
        return False
    # A word of a script without spaces is about two tokens.
    least = _LOOP * (2 if len(tokens) > 2 * (row.text.count(" ") + 1) else 1)
    # A whole clause said twice is a loop; a word or two must come more often.
    loops = [
        again
        for period, again in _repeats(tokens)
        if again >= max(least, 0.8 * period)
        or (again >= 3 * period and again > 2)
        or (again == period == len(tokens) / 2 and period > 1)
    ]
    if not loops:
        return False
    echoed = _repeats(_TOKEN.findall(source.text.lower()))
    return 3 * max((again for period, again in echoed if again >= period), default=0) < max(loops)


def _repeats(tokens: list[str]) -> Iterator[tuple[int, int]]:
    """For each stretch that says again what came before: how far back, and how many tokens."""
    seen: dict[tuple[str, ...], int] = {}
    period = again = 0
    for index, token in enumerate(tokens):
        pair = tuple(tokens[index : index + 2])
        if period and token == tokens[index - period]:
            again += 1
        else:
            if period:
                yield period, again
            doubled = index > 0 and token == tokens[index - 1]
            period, again = 1 if doubled else index - seen.get(pair, index), 1
        seen[pair] = index
    if period:
        yield period, again


def _has_remarks(source: Outline, row: Outline, ratio: float) -> bool:
    if ratio > _TOO_LONG or row.lines > source.lines:
        return True
    if ("<" in row.text or "**" in row.text or "`" in row.text) and _MARKUP.search(row.text):
        return not re.search("[<*`]", source.text)
    if len(_ASIDE.findall(row.text)) > len(_ASIDE.findall(source.text)):
        if _ABOUT_TRANSLATING.search(row.lower) and not _ABOUT_TRANSLATING.search(source.lower):
            return True
        if ratio > _ROOM_FOR_MORE and _NOTE.search(row.lower):
            return True
    # An introduction, and then all of the translation in quotation marks.
    quoted = ratio > _ROOM_FOR_MORE and _INTRODUCED.fullmatch(row.text)
    if not quoted or re.search('["“„«「]', source.text):
        return False
    return row.size - quoted.start(1) > 0.8 * row.size / ratio


def _is_assistant(source: Outline, row: Outline, others: list[Outline]) -> bool:
    """Whether the row has a stock phrase of assistants, who mostly use English for these."""
    if not (phrase := _ASSISTANT.search(row.lower)) or phrase[0] in source.lower:
        return False
    if not row.english:
        return True
    # The message may say just that. Another row shows that it doesn't.
    said = row.lower[phrase.start() : phrase.start() + 40]
    return bool(others) and all(fuzz.partial_ratio(said, other.lower) < 55 for other in others)


def _answers(source: Outline, row: Outline, others: list[Outline]) -> bool:
    """Whether a short, plain question came back as a statement."""
    plain = source.asks and source.sentences == 1 and source.size < 80 and "," not in source.text
    return (
        plain
        and row.stopped
        and not _QUESTION.search(row.text)
        and not row.asks
        and any(other.asks for other in others)
    )
