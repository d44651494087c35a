"""Which language a text is in."""

import math
import re
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from bot.text import scripts
from bot.text.languages import base, parse, script
from bot.text.spans import without_protected

_SAMPLE = 400  # characters; more would only take longer
_GLANCE = 72  # bytes
# A language's lead is in log-likelihood over the root of the length in bytes, the model's own
# calibration. This much is clear, with more asked of a few words.
_CLEAR = 1.5
_CLEAR_IF_SHORT = 60.0  # divided by the length

_WRONG = 2.5  # the least lead for a fault, since foreign names give a text some
# The model takes all languages to be equally likely, which shows in a greeting or a short phrase.
_WIDESPREAD = {"ar", "de", "en", "es", "fr", "hi", "id", "it", "pt", "ru", "tr", "zh"}
_HEAD_START = 0.5

# The model learned from running text, which has few of these. It takes "Hallo" for English.
_EVERYDAY = {
    "de": "hallo moin servus tschüss ja nein klar gut danke bitte",
    "en": "hello hi hey bye yes yeah sure nice thanks please",
    "es": "hola adiós sí vale claro bien gracias",
    "fr": "bonjour salut coucou oui non bien merci",
    "it": "ciao salve sì certo bene grazie prego",
    "nl": "hallo hoi doei ja nee goed bedankt",
    "pt": "olá oi tchau sim não claro bem obrigado obrigada",
}
_SIGNS = re.compile(r'[\s\d.,!?:;()"]+')

_LABELS = {"nb": "no", "fil": "tl"}
# Languages so close that the model is often sure of the wrong one.
_KIN = ("bs hr sr", "id ms jv", "no nn da", "xh zu", "es an", "gl pt", "hi sa")


@cache
def _model() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def preload() -> None:
    """Loads the model, which takes over half a second, so that the first message need not."""
    _model()


def detect(text: str, languages: Sequence[str]) -> str:
    """One of the chat's languages, as given, unless the text is clearly in another."""
    sample = _SIGNS.sub(" ", without_protected(text)[:_SAMPLE]).strip()
    words = set(sample.lower().split())
    found = scores(sample)
    best = max(found, key=lambda name: found[name] + _HEAD_START * (name in _WIDESPREAD))

    def fit(language: str) -> tuple[bool, float, int]:
        # A language that the model lacks gets whatever no other is near.
        score = found.get(label(language), -_CLEAR)
        if words and words.issubset(_EVERYDAY.get(base(language), "").split()):
            score = 0
        # Between variants of one language, only the script can tell.
        written = script(language)
        sign = {"Hant": 1, "Hans": -1}.get(written)
        variant = sign * scripts.traditional(sample) if sign else written in language
        return scripts.share(sample, language) > 0.25, score, variant

    guess = max(languages, key=fit)
    written, score, _ = fit(guess)
    if not written and scripts.share(sample, best) > 0.5 and not sample.isascii():
        return _tag(best, sample)
    return _tag(best, sample) if _is_clear(best, guess, found[best] - score, sample) else guess


def other_than(language: str, text: str) -> bool:
    """Whether the text is clearly not in this language."""
    sample = text[:_SAMPLE]
    # The usual answer, at a fraction of the cost of all the scores.
    if _model().classify(_prepared(sample)[:_GLANCE])[0] == label(language):
        return False
    found = scores(sample)
    lead = -found.get(label(language), 0)
    return lead > _WRONG and _is_clear(next(iter(found)), language, lead, sample)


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
