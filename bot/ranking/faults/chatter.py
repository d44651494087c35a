"""Whether a language model spoke for itself: it added remarks, refused, or answered the message.

In each function, `ratio` is the row's size over the size expected, and `others` are sound rows.
"""

import re

from rapidfuzz import fuzz

from bot.ranking.faults.outline import Outline

_ROOM_FOR_MORE = 1.1
_TOO_LONG = 2.0

_MARKUP = re.compile(r"```|\*\*|</?[a-z_|]+>")
_ASIDE = re.compile(r"[:：(（\[]")
_ABOUT_TRANSLATING = re.compile(
    r"transla|übersetz|tradu[cçzit]|vertal|översätt|overs[æe]t|t[łl]umacz|p[řr]eklad|çevir|fordít"
    r"|käännös|terjemah|bản dịch|пере(?:вод|вед|клад)|превод|μετάφρασ|תרגו|ترجم|अनुवाद|แปล"
    r"|[翻直意][译譯訳]|[译譯訳]文|語訳|번역"
)
_ASSISTANT = re.compile(
    r"\bas an ai\b|language model|hope this helps|let me know if|provide the text"
    r"|(?:sure|certainly|of course)[,!] here|\bi(?:'m| am) (?:sorry, but|unable to)"
    r"|\bi can(?:'|no)t (?:assist|help)"
)
_INTRODUCED = re.compile(r'[^"“„«]{18,80}\s["“„«](.+)["”“»]\W?', re.DOTALL)
_QUESTION = re.compile(r"[?？؟]|[かの吗嗎呢까][。.]")
_NOTE = re.compile(
    r"[(（\[.!?。] ?(?:not[ea]|hinweis|anmerkung|remarque|uwaga|poznámka"
    r"|примечание|примітка|注意?|참고) ?[:：]"
)


def has_remarks(source: Outline, row: Outline, ratio: float) -> bool:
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


def is_assistant(source: Outline, row: Outline, ratio: float, others: list[Outline]) -> bool:
    """Whether the row has a stock phrase of assistants, who mostly use English for these."""
    if not (phrase := _ASSISTANT.search(row.lower)) or phrase[0] in source.lower:
        return False
    if not row.english:
        return True
    # The message may say just that. Other rows show that it doesn't: they stop short of the
    # phrase, or say something else altogether.
    said = row.lower[phrase.start() : phrase.start() + 40]
    return bool(others) and all(
        fuzz.partial_ratio(said, other.lower) < 55
        and (
            (row.sentences > other.sentences and ratio > 1)
            or fuzz.ratio(row.lower, other.lower) < 45
        )
        for other in others
    )


def answers(source: Outline, row: Outline, others: list[Outline]) -> bool:
    """Whether a short, plain question came back as a statement."""
    plain = source.asks and source.sentences == 1 and source.size < 80 and "," not in source.text
    return (
        plain
        and row.stopped
        and not _QUESTION.search(row.text)
        and not row.asks
        and any(other.asks for other in others)
    )
