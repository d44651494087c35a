"""Whether a row is in the target language, or is the source again, or is in a third."""

import re

from bot.notes import Note
from bot.records import Pair
from bot.text import detection, scripts
from bot.text.languages import base, script
from bot.text.scripts import MARKS, UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W\d_{UNSPACED}]+|(?![{UNSPACED}])[{MARKS}])+")
_LABEL = re.compile(r"[^\W\d][^\W\dA-Z]{3,}:? \W?\d[\W\dA-Z]*")
_SENTENCE = 4  # words; fewer may well be a name or a loanword
_COPIED = 0.4  # of the source's words, for a row to be untranslated in part
_ALIKE = 0.6  # of a row's words, for it to be in the language of a row that has them too
# By how much the source language must fit copied words better than the target does.
_LEAD = 1.5
_LEAD_IF_CAPITALS = 3.0
_LEAD_IF_NAME = 5.0  # several words, all with capitals


def faults(prose: str, pair: Pair, texts: list[str]) -> list[Note | None]:
    """The fault in each text's language. All come without their protected spans."""
    words = _WORD.findall(prose)
    folded = [word.lower() for word in words]
    known = set(folded)
    rows = [_WORD.findall(text.lower()) for text in texts]
    cleared: set[str] = set()
    found: list[Note | None] = []
    for text, row in zip(texts, rows, strict=True):
        # Names and quotations taken over from the source say nothing of the row's language.
        own = [word for word in row if word not in known]
        if len(row) - len(own) >= _SENTENCE and _copies_much(folded, _WORD.findall(text), pair):
            found.append(Note("It was left untranslated."))
        elif sum(word in cleared for word in own) >= _ALIKE * len(own):
            found.append(None)
        else:
            found.append(_foreign(text, own, row, pair))
            if not found[-1] and len(own) >= _SENTENCE:
                cleared.update(own)
    if words and folded in rows:
        translated = any(row != folded and not note for row, note in zip(rows, found, strict=True))
        wrong = _must_change(words, pair, translated) or (translated and _is_label(prose, pair))
        echo = Note("It was left untranslated.") if wrong else None
        return [echo if row == folded else note for row, note in zip(rows, found, strict=True)]
    return found


def _copies_much(source: list[str], words: list[str], pair: Pair) -> bool:
    """Whether much of the source's running text, as against its names, is among a row's words."""
    runs = set(zip(source, source[1:], source[2:], strict=False))
    folded = [word.lower() for word in words]
    starts = [i for i in range(len(words) - 2) if tuple(folded[i : i + 3]) in runs]
    copied = [words[i] for i in sorted({i + step for i in starts for step in range(3)})]
    common = len({word for word in copied if _common([word])})
    enough = (
        len(copied) >= _COPIED * len(source) and common >= 3 and 2 * _common(copied) > len(copied)
    )
    return enough and _must_change(copied, pair, translated=True)


def _must_change(words: list[str], pair: Pair, translated: bool) -> bool:
    """Whether these words can't stay as they are. `translated` says that some row changed them."""
    source, target = pair
    # Abbreviations such as EUR are the same everywhere.
    words = [word for word in words if not word.isupper()] or words
    text = " ".join(words)
    if base(source) == base(target):
        return script(source) != script(target) and _wrong_script(text, target)
    native = scripts.share(text, target) > 0.5
    if not native and scripts.share(text, "en") < 0.5:
        return True
    common = _common(words)
    sentence = common > 1 and len(words) >= _SENTENCE - 1
    if not (sentence or translated):
        return False
    scores = detection.scores(text)
    # A language that the model lacks counts as the best fit.
    fit = scores.get(detection.label(source), 0)
    if not native:
        # Many scripts keep names in Latin letters, but not the source language's own words.
        return sentence or (fit > -_LEAD_IF_CAPITALS and not _is_name(words))
    lead = fit - scores.get(detection.label(target), -_LEAD_IF_CAPITALS * sentence)
    return lead > (_LEAD if common else _LEAD_IF_CAPITALS if len(words) == 1 else _LEAD_IF_NAME)


def _is_label(prose: str, pair: Pair) -> bool:
    """One word is too little for the model, but before a number it is seldom a name: "Room 12"."""
    return base(pair.source) != base(pair.target) and _LABEL.fullmatch(prose) is not None


def _common(words: list[str]) -> int:
    """How many of the words are no name, initial or abbreviation."""
    return sum(len(word) > 1 and word == word.lower() for word in words)


def _is_name(words: list[str]) -> bool:
    """As far as capitals tell: "OK", "iPhone", "New York"."""
    if len(words) == 1:
        return len(words[0]) <= 2 or words[0][1:] != words[0][1:].lower()
    return len(words) <= _SENTENCE and not _common(words)


def _foreign(text: str, own: list[str], row: list[str], pair: Pair) -> Note | None:
    source, target = pair
    # Names spelled out from another script look like any language but the target.
    names = len(own) <= _SENTENCE and all(word.isascii() and word.title() in text for word in own)
    if (max(map(len, own)) <= 2 and own[0].isascii()) or (names and script(source) != "Latn"):
        return None
    parts = " ".join(own), " ".join(row)
    if all(detection.other_than(target, part) for part in parts):
        return Note("It is in the wrong language.")
    if all(_wrong_script(part, target) for part in parts):
        return Note("It is in the wrong script.")
    return None


def _wrong_script(text: str, language: str) -> bool:
    written = script(language)
    if text.isascii() and written == "Latn":
        return False
    if written in ("Hans", "Hant"):
        surplus = scripts.traditional(text) * (1 if written == "Hans" else -1)
        if surplus > len(text) / 12:
            return True
    return scripts.share(text, language) < 0.2
