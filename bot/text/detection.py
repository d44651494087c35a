"""Which language a text is in."""

import math
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from bot.text.languages import base, parse
from bot.text.spans import prose

SAMPLE = 500
CLEAR = 3.0
_LABELS = {"nb": "no", "fil": "tl"}


@cache
def _model() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def warm() -> None:
    """Loads the model, so that the first message need not."""
    _model()


def direction(text: str, languages: Sequence[str]) -> str:
    """One of the chat's languages, as given, unless the text is clearly in another."""
    sample = prose(text)[:SAMPLE]
    scores = dict(_model().rank(sample))
    own = {tag: scores.get(_LABELS.get(base(tag), base(tag)), -math.inf) for tag in languages}
    guess = max(own, key=own.__getitem__)
    best = next(label for label in scores if len(label) == 2)
    clear = scores[best] - own[guess] > CLEAR * math.sqrt(len(sample.encode()) + 1)
    return parse(best) if clear else guess
