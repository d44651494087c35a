"""What can be told of a text without knowing its language's words."""

import re

from bot.text.languages import base
from bot.text.scripts import HAN, HANGUL, KANA

# How long a language's texts are beside English ones, where that is off by over a tenth.
_WORDINESS = {"ar": 0.86, "he": 0.75, "ja": 0.88} | dict.fromkeys(
    ("bg", "ca", "de", "el", "fr", "it", "nl", "ro", "ta"), 1.15
)
# How many more letters than one a character of these scripts is worth.
_DENSE = [
    (re.compile(f"[{chars}]+"), more) for chars, more in ((HAN, 2.5), (KANA, 0.8), (HANGUL, 1.2))
]
SLACK = 10  # letters added to both sides of a ratio, since short texts vary most

_STOPS = ".!?…。！？؟।۔։።။;"
_CLOSERS = " \"'”“’»«)]）」』*_"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
SENTENCE_BREAK = re.compile(rf"(?:[.!?؟।۔{_EMOJI}]\S?\s+|[。！？]|\n)(?=\W{{0,2}}\w)")


class Outline:
    def __init__(self, whole: str, text: str, language: str) -> None:
        """`text` is the `whole` without its protected spans."""
        self.text = text
        self.lines = sum(1 for line in whole.splitlines() if line.strip())
        self.lower = whole.lower()
        # The size is in letters of English, so that it can be compared across languages.
        dense = 0.0
        if not text.isascii() and max(text) >= "\u3000":
            dense = sum(more * len("".join(chars.findall(text))) for chars, more in _DENSE)
        self.size = (len(text) + dense) / _WORDINESS.get(base(language), 1) + SLACK
        self.sentences = len(SENTENCE_BREAK.findall(whole)) + 1
        last = text.rstrip(_CLOSERS)[-1:] or " "
        self.stopped = last in _STOPS
        self.finished = self.stopped or base(language) in ("th", "lo")  # these have no full stop
        self.asks = last in "?？؟;"
        self.english = base(language) == "en"
