"""Which language a text is in."""

import math
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from bot.text import scripts
from bot.text.languages import base, parse, script
from bot.text.spans import prose

_SAMPLE = 400  # characters; more would only take longer
_GLANCE = 72  # bytes
# A language's lead is in log-likelihood over the root of the length in bytes, the model's own
# calibration. This much is clear, with more asked of a few words.
_CLEAR = 1.5
_CLEAR_IF_SHORT = 60.0  # divided by the length

_LABELS = {"nb": "no", "fil": "tl"}
# Languages so close that the model is often sure of the wrong one.
_KIN = ("bs hr sr", "id ms jv", "no nn da", "xh zu", "es an", "gl pt", "hi sa")


@cache
def _model() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def warm() -> None:
    """Loads the model, which takes over half a second, so that the first message need not."""
    _model()


def direction(text: str, languages: Sequence[str]) -> str:
    """One of the chat's languages, as given, unless the text is clearly in another."""
    sample = prose(text)[:_SAMPLE]
    found = scores(sample)
    best = next(iter(found))

    def fit(language: str) -> tuple[bool, float, int]:
        # A language that the model lacks gets whatever no other is near.
        score = found.get(label(language), -_CLEAR)
        # Between variants of one language, only the script can tell.
        written = script(language)
        sign = {"Hant": 1, "Hans": -1}.get(written)
        variant = sign * scripts.traditional(sample) if sign else written in language
        return scripts.share(sample, language) > 0.25, score, variant

    guess = max(languages, key=fit)
    written, score, _ = fit(guess)
    if not written and scripts.share(sample, best) > 0.5 and not sample.isascii():
        return _tag(best, sample)
    return _tag(best, sample) if _is_clear(best, guess, -score, sample) else guess


def other_than(language: str, text: str) -> bool:
    """Whether the text is clearly not in this language."""
    sample = text[:_SAMPLE]
    # The usual answer, at a fraction of the cost of all the scores.
    if _model().classify(_prepared(sample)[:_GLANCE])[0] == label(language):
        return False
    found = scores(sample)
    return _is_clear(next(iter(found)), language, -found.get(label(language), 0), sample)


def scores(text: str) -> dict[str, float]:
    """By `label`, best first, how far each language is behind the best."""
    prepared = _prepared(text[:_SAMPLE])
    # The three-letter labels are small languages and dialects, which short texts match by chance.
    ranked = [(name, score) for name, score in _model().rank(prepared) if len(name) == 2]
    return {name: (score - ranked[0][1]) / math.sqrt(len(prepared)) for name, score in ranked}


def label(language: str) -> str:
    return _LABELS.get(base(language), base(language))


def _prepared(text: str) -> bytes:
    # Spaces mark where the outer words begin and end, which is much of what a short text shows.
    return f" {text.lower()} ".encode(errors="ignore")


def _is_clear(found: str, expected: str, lead: float, text: str) -> bool:
    kin = any({found, label(expected)} <= set(group.split()) for group in _KIN)
    size = len(text.strip().encode(errors="ignore"))
    return not kin and lead > _CLEAR + _CLEAR_IF_SHORT / (size + 1)


def _tag(name: str, text: str) -> str:
    return "zh-TW" if name == "zh" and scripts.traditional(text) > 0 else parse(name)
