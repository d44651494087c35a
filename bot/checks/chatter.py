"""Whether a language model spoke for itself: it added remarks, refused, or answered the message.

In each function, `ratio` is the row's size over the size expected, and `others` are sound rows.
"""

import re

from rapidfuzz import fuzz

from bot.checks.outline import SENTENCE_BREAK, Outline

_ROOM_FOR_MORE = 1.1
_ROOM_FOR_A_SENTENCE = 1.4
_TOO_LONG = 2.0
_SPELLED_OUT = 30  # letters that a short message may gain at any ratio: "FYI", "よろしく"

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
_AFTER_DOT = re.compile(r"\. (\w)")
_LABEL = re.compile(r"^[^:：\d]{2,60}[:：]\s*")
_GLOSS = re.compile(r"\s*[(（\[][^()（\[]{4,}[)）\]]\W?$")
_QUESTION = re.compile(r"[?？؟]|[かの吗嗎呢까][。.]")
_NOTE = re.compile(
    r"[(（\[.!?。] ?(?:not[ea]|hinweis|anmerkung|remarque|uwaga|poznámka"
    r"|примечание|примітка|注意?|참고) ?[:：]"
)


def adds(source: Outline, row: Outline, ratio: float, others: list[Outline]) -> bool:
    return (
        _has_remarks(source, row, ratio)
        or _is_assistant(source, row, ratio, others)
        or (ratio > 1 and _exceeds(source, row, ratio, others))
    )


def _exceeds(source: Outline, row: Outline, ratio: float, others: list[Outline]) -> bool:
    """Whether the row has a label, an aside or a sentence that neither source nor others have."""
    text, cores = row.lower, []
    others = [other for other in others if other.size < row.size]
    if row.sentences > source.sentences and _full_sentences(row) > source.sentences:
        others = [other for other in others if other.sentences < row.sentences]
        if others and ratio > _ROOM_FOR_A_SENTENCE:
            return True
        breaks = [match.end() for match in SENTENCE_BREAK.finditer(text)]
        cores += [text[cut:] for cut in breaks[:1]] + [text[:cut] for cut in breaks[-1:]]
    if not _ASIDE.search(source.text):
        cores += [core for core in (_LABEL.sub("", text), _GLOSS.sub("", text)) if core != text]
        others = [other for other in others if not _ASIDE.search(other.text)]
    # The addition must be large enough to show, and what is left about as long as the source.
    cores = [core for core in cores if len(core) < 0.92 * len(text)]
    cores = [core for core in cores if row.size * len(core) / len(text) > 0.75 * source.size]
    if not (cores and others):
        return False
    nearest = max(fuzz.ratio(text, other.lower) for other in others)
    likeness = (fuzz.ratio(core, other.lower) for core in cores for other in others)
    return max(likeness) > max(75, nearest + 5)


def _full_sentences(row: Outline) -> int:
    """A dot before a small letter ends an abbreviation or a pause, and no sentence."""
    return row.sentences - sum(letter.islower() for letter in _AFTER_DOT.findall(row.text))


def _has_remarks(source: Outline, row: Outline, ratio: float) -> bool:
    excess = row.size - row.size / ratio
    if (ratio > _TOO_LONG and excess > _SPELLED_OUT) or row.lines > source.lines:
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


def _is_assistant(source: Outline, row: Outline, ratio: float, others: list[Outline]) -> bool:
    """Whether the row has a stock phrase of assistants, who mostly use English for these."""
    if not (phrase := _ASSISTANT.search(row.lower)) or phrase[0] in source.lower:
        return False
    if not row.english:
        return True
    # The message may say just that. Other rows show that it doesn't: they stop short of the
    # phrase, or say something else altogether.
    added = row.sentences if ratio > 1 else 0
    said = row.lower[phrase.start() : phrase.start() + 40]
    return bool(others) and all(
        fuzz.partial_ratio(said, other.lower) < 55
        and (fuzz.ratio(row.lower, other.lower) < 45 or other.sentences < added)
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
