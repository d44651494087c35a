"""Detects a text's language with py3langid, a naive Bayes classifier over byte n-grams."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from bot.text import scripts
from bot.text.languages import base, parse, script
from bot.text.spans import without_protected

_SAMPLE_CHARACTERS = 400  # more would only take longer
_QUICK_SAMPLE_BYTES = 72

# One language's lead over another is the difference between their `scores`.
_CLEAR_LEAD = 1.5
_EXTRA_LEAD_IF_SHORT = 60.0  # divided by the text's length in bytes
_LEAD_TO_RULE_OUT = 2.5  # higher, since foreign names give another language some lead

# The model takes all languages to be equally likely, which misleads it on a short phrase.
_WIDESPREAD_LANGUAGES = {"ar", "de", "en", "es", "fr", "hi", "id", "it", "pt", "ru", "tr", "zh"}
_BONUS_IF_WIDESPREAD = 0.5

# Shares of a text's letters that are in a language's script.
_MIN_SHARE_FOR_CHAT_LANGUAGE = 0.25
_MIN_SHARE_FOR_OTHER_LANGUAGE = 0.5

# The model learned from running text, which has few of these. It takes "Hallo" for English.
_CONVERSATIONAL_WORDS = {
    "de": "hallo moin servus tschüss ja nein klar gut danke bitte",
    "en": "hello hi hey bye yes yeah sure nice thanks please",
    "es": "hola adiós sí vale claro bien gracias",
    "fr": "bonjour salut coucou oui non bien merci",
    "it": "ciao salve sì certo bene grazie prego",
    "nl": "hallo hoi doei ja nee goed bedankt",
    "pt": "olá oi tchau sim não claro bem obrigado obrigada",
}
_DIGITS_AND_PUNCTUATION = re.compile(r'[\s\d.,!?:;()"]+')

_MODEL_LABELS = {"nb": "no", "fil": "tl"}
# Languages so close that the model is often sure of the wrong one.
_CLOSE_RELATIVES = (
    {"bs", "hr", "sr"},
    {"id", "ms", "jv"},
    {"no", "nn", "da"},
    {"xh", "zu"},
    {"es", "an"},
    {"gl", "pt"},
    {"hi", "sa"},
)


class _Fit(NamedTuple):
    """How well a language fits a text. The fields are compared in this order."""

    has_script: bool
    score: float
    variant_score: int  # tells the variants of one language apart


@cache
def _model() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def preload() -> None:
    """Loads the model, which is slow, so that the first message need not wait for it."""
    _model()


def detect(text: str, languages: Sequence[str]) -> str:
    """Returns the one of `languages` that fits the text best, unless it is clearly in another."""
    sample = without_protected(text)[:_SAMPLE_CHARACTERS]
    sample = _DIGITS_AND_PUNCTUATION.sub(" ", sample).strip()
    all_scores = scores(sample)
    fits = {language: _fit(language, sample, all_scores) for language in languages}
    expected = max(fits, key=lambda language: fits[language])
    likeliest = _likeliest(all_scores)

    only_likeliest_has_script = (
        not fits[expected].has_script
        and not sample.isascii()
        and scripts.share(sample, likeliest) > _MIN_SHARE_FOR_OTHER_LANGUAGE
    )
    lead = all_scores[likeliest] - fits[expected].score
    if only_likeliest_has_script or _is_clear_lead(lead, likeliest, expected, sample):
        return _tag(likeliest, sample)
    return expected


def is_clearly_not(language: str, text: str) -> bool:
    """Whether the text is clearly in some other language than this one."""
    sample = text[:_SAMPLE_CHARACTERS]
    # This settles the usual case at a fraction of the cost of all the scores.
    quick_guess, _ = _model().classify(_model_input(sample)[:_QUICK_SAMPLE_BYTES])
    if quick_guess == label(language):
        return False
    all_scores = scores(sample)
    best = next(iter(all_scores))
    lead = -all_scores.get(label(language), 0)
    return lead > _LEAD_TO_RULE_OUT and _is_clear_lead(lead, best, language, sample)


def scores(text: str) -> dict[str, float]:
    """Returns each language's score under its `label`, best first. The best is 0, the rest less.

    A score is a log-likelihood over the square root of the length, as the model calibrates it.
    """
    model_input = _model_input(text[:_SAMPLE_CHARACTERS])
    # The three-letter labels are small languages and dialects, which short texts match by chance.
    ranked = [(name, score) for name, score in _model().rank(model_input) if len(name) == 2]
    _, best_score = ranked[0]
    scale = math.sqrt(len(model_input))
    return {name: (score - best_score) / scale for name, score in ranked}


def label(language: str) -> str:
    """Returns the model's name for a language tag."""
    return _MODEL_LABELS.get(base(language), base(language))


def _model_input(text: str) -> bytes:
    # Spaces show where the outer words begin and end, which is much of a short text's evidence.
    return f" {text.lower()} ".encode(errors="ignore")


def _likeliest(all_scores: dict[str, float]) -> str:
    """Returns the best label, giving the widespread languages a bonus."""
    adjusted = dict(all_scores)
    for name in _WIDESPREAD_LANGUAGES:
        adjusted[name] += _BONUS_IF_WIDESPREAD
    return max(adjusted, key=lambda name: adjusted[name])


def _fit(language: str, sample: str, all_scores: dict[str, float]) -> _Fit:
    # With this default, a language that the model lacks gets the texts that fit no other.
    score = all_scores.get(label(language), -_CLEAR_LEAD)
    words = set(sample.lower().split())
    if words and words.issubset(_CONVERSATIONAL_WORDS.get(base(language), "").split()):
        score = 0
    has_script = scripts.share(sample, language) > _MIN_SHARE_FOR_CHAT_LANGUAGE
    return _Fit(has_script, score, _variant_score(language, sample))


def _variant_score(language: str, sample: str) -> int:
    """Returns a higher number for the variant of a language whose script fits the sample better."""
    language_script = script(language)
    if language_script == "Hant":
        return scripts.traditional_surplus(sample)
    if language_script == "Hans":
        return -scripts.traditional_surplus(sample)
    # `sr` fits both of its scripts, so `sr-Latn` must win whenever it fits too.
    return 1 if language_script in language else 0


def _is_clear_lead(lead: float, leader: str, expected: str, sample: str) -> bool:
    """Whether the model's `leader` is far enough ahead of the expected language to be believed."""
    if any({leader, label(expected)} <= relatives for relatives in _CLOSE_RELATIVES):
        return False
    length = len(sample.strip().encode(errors="ignore"))
    return lead > _CLEAR_LEAD + _EXTRA_LEAD_IF_SHORT / (length + 1)


def _tag(model_label: str, sample: str) -> str:
    if model_label == "zh" and scripts.traditional_surplus(sample) > 0:
        return "zh-TW"
    return parse(model_label)
