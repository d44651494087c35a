"""Whether a row is in the target language, or is the source again, or is in a third."""

import re

from rapidfuzz.distance import Indel

from bot.notes import Note
from bot.records import Pair
from bot.text import detection, scripts
from bot.text.languages import base, script
from bot.text.scripts import MARKS, UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]+|[^\W\d_{UNSPACED}](?:[^\W\d_{UNSPACED}]|[{MARKS}])*")
_ECHO = 0.9  # similarity to the source
_SENTENCE = 4  # words; fewer may well be a name or a loanword
# By how much the source language must fit an echo better than the target does.
_LEAD = 1.5
_LEAD_IF_SHORT = 3.0


class Source:
    """A message without its protected spans, ready for its rows to be compared with it."""

    def __init__(self, prose: str, pair: Pair) -> None:
        self.prose = prose
        self.pair = pair
        self.words: list[str] = _WORD.findall(prose)
        self.folded = [word.lower() for word in self.words]
        self.known = set(self.folded)

    def faults(self, texts: list[str]) -> list[Note | None]:
        rows = [_WORD.findall(text.lower()) for text in texts]
        echoes = [self._is_echo(words) for words in rows]
        found = [None if echo else self._foreign(w) for w, echo in zip(rows, echoes, strict=True)]
        translated = any(not (echo or fault) for echo, fault in zip(echoes, found, strict=True))
        if any(echoes) and self._needs_translating(translated):
            untranslated = Note("It was left untranslated.")
            return [untranslated if echo else f for echo, f in zip(echoes, found, strict=True)]
        return found

    def _is_echo(self, words: list[str]) -> bool:
        if not self.words or len(self.known.intersection(words)) * 2 <= len(self.known):
            return False
        return Indel.normalized_similarity(words, self.folded, score_cutoff=_ECHO - 0.1) > 0

    def _needs_translating(self, translated: bool) -> bool:
        """Whether the message can't stay as it is. `translated` says that some row changed it."""
        source, target = self.pair
        text = " ".join(self.words)
        if base(source) == base(target):
            return _wrong_script(text, target)
        native = scripts.share(text, target) > 0.5
        if not native and not text.isascii():
            return True
        common = sum(not word[0].isupper() and word[1:] == word[1:].lower() for word in self.words)
        sentence = len(self.words) >= _SENTENCE and (common > 1 or len(self.words) > 2 * _SENTENCE)
        if not (sentence or translated):
            return False
        scores = detection.scores(text)
        # A language that the model lacks gives no evidence.
        fit = scores.get(detection.label(source), 0)
        if not native:
            # Names stay in Latin letters in many scripts; the source's own words don't.
            return sentence or (fit > -_LEAD and not _is_name(self.words))
        lead = fit - scores.get(detection.label(target), 0)
        return lead > (_LEAD if sentence or common else _LEAD_IF_SHORT)

    def _foreign(self, words: list[str]) -> Note | None:
        # Names and quotations taken over from the source say nothing of the row's language.
        own = " ".join(word for word in words if word not in self.known)
        target = self.pair.target
        if detection.other_than(target, own) and detection.other_than(target, " ".join(words)):
            return Note("It is in the wrong language.")
        if _wrong_script(own, target) and _wrong_script(" ".join(words), target):
            return Note("It is in the wrong script.")
        return None


def _is_name(words: list[str]) -> bool:
    """As far as capitals tell: "OK", "iPhone", "New York"."""
    if len(words) == 1:
        return len(words[0]) <= 2 or words[0][1:] != words[0][1:].lower()
    return not any(word.islower() for word in words)


def _wrong_script(text: str, language: str) -> bool:
    written = script(language)
    if text.isascii():
        # A word or two in Latin letters may be a brand's own spelling.
        return written != "Latn" and text.count(" ") >= 2 and scripts.share(text, language) == 0
    if written in ("Hans", "Hant"):
        surplus = scripts.traditional(text) * (1 if written == "Hans" else -1)
        if surplus > len(text) / 12:
            return True
    return scripts.share(text, language) < 0.2
