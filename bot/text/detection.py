"""Detects a text's language with py3langid, a naive Bayes classifier over byte n-grams."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from bot.text import alphabets, common_words, romanisation, samples, scripts
from bot.text.languages import base, parse, script
from bot.text.words import words

_QUICK_SAMPLE_BYTES = 72

# One language's lead over another is the difference between their `scores`.
_CLEAR_LEAD = 1.5
_EXTRA_LEAD_IF_SHORT = 60.0  # divided by the text's length in bytes
_LEAD_TO_RULE_OUT = 2.5  # higher, since foreign names give another language some lead
_LEAD_IF_NONE_FITS = 3.5  # of the likeliest language over all of the chat's
# A language that can spell a text beats one that can't, unless it is this far behind.
_MAX_LAG_IF_SPELLED = 3.0

# The model takes all languages to be equally likely, which misleads it on a short phrase.
_WIDESPREAD_LANGUAGES = {"ar", "de", "en", "es", "fr", "hi", "id", "it", "pt", "ru", "tr", "zh"}
_BONUS_IF_WIDESPREAD = 0.5
# Slang and romanised text resemble some rare language by chance, so those must lead by more.
_LIKELY_THIRD_LANGUAGES = _WIDESPREAD_LANGUAGES | {"nl", "pl", "uk"}
_EXTRA_LEAD_IF_UNLIKELY = 200.0  # divided by the text's length in bytes

# Shares of a text's letters that are in a language's script.
_MIN_SHARE_FOR_CHAT_LANGUAGE = 0.25
_MIN_SHARE_FOR_OTHER_LANGUAGE = 0.5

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
    sample = samples.sample_of(text)
    all_scores = scores(sample)
    fits = {language: _fit(language, sample, all_scores) for language in languages}
    expected = max(fits, key=lambda language: fits[language])
    likeliest = _likeliest(all_scores)
    lead = all_scores[likeliest] - fits[expected].score

    romanised = romanisation.likeliest(sample, languages, fits_none=lead > _LEAD_IF_NONE_FITS)
    if romanised and lead > 0 and not _is_clearly_widespread(likeliest, all_scores):
        return romanised
    if spelled := _better_spelled(sample, expected, all_scores):
        in_chat = [language for language in languages if label(language) == spelled]
        return max(in_chat, key=lambda language: fits[language], default=_tag(spelled, sample))
    only_likeliest_has_script = (
        not fits[expected].has_script
        and not sample.isascii()
        and scripts.share(sample, likeliest) > _MIN_SHARE_FOR_OTHER_LANGUAGE
    )
    if only_likeliest_has_script:
        return _tag(_better_spelled(sample, likeliest, all_scores) or likeliest, sample)
    if lead <= 0:
        return expected
    # Names can't make a third language the likeliest, but they can confirm it.
    both_samples = {sample, samples.sample_of(text, keep_names=True)}
    if any(_is_third_language(likeliest, expected, each) for each in both_samples):
        return _tag(likeliest, sample)
    return expected


def is_clearly_not(language: str, text: str) -> bool:
    """Whether the text is clearly in some other language than this one."""
    sample = text[: samples.MAX_CHARACTERS]
    if _count_foreign(sample, language) and _better_spelled(sample, language, scores(sample)):
        return True
    # This settles the usual case at a fraction of the cost of all the scores.
    quick_guess, _ = _model().classify(_model_input(sample)[:_QUICK_SAMPLE_BYTES])
    if quick_guess == label(language):
        return False
    all_scores = scores(sample)
    best = next(iter(all_scores))
    lead = -all_scores.get(label(language), 0)
    return lead > _LEAD_TO_RULE_OUT and _is_clear_lead(lead, best, language, sample)


def lead_over(rival: str, language: str, text: str) -> float:
    """Returns how much better the text's words fit `language` than `rival`, by their scores."""
    sample = samples.sample_of(text)
    all_scores = scores(sample)
    return _fit(language, sample, all_scores).score - _fit(rival, sample, all_scores).score


def scores(text: str) -> dict[str, float]:
    """Returns each language's score under its `label`, best first. The best is 0, the rest less.

    A score is a log-likelihood over the square root of the length, as the model calibrates it.
    """
    model_input = _model_input(text[: samples.MAX_CHARACTERS])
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


def _is_third_language(likeliest: str, expected: str, sample: str) -> bool:
    """Whether the sample is clearly in the likeliest language rather than the chat's."""
    all_scores = scores(sample)
    lead = all_scores[likeliest] - _fit(expected, sample, all_scores).score
    if likeliest not in _LIKELY_THIRD_LANGUAGES:
        lead -= _EXTRA_LEAD_IF_UNLIKELY / _length(sample)
    return _is_clear_lead(lead, likeliest, expected, sample)


def _is_clearly_widespread(likeliest: str, all_scores: dict[str, float]) -> bool:
    """Whether the likeliest language is a widespread one, and well ahead of the next."""
    _, second_score, *_ = all_scores.values()
    return likeliest in _WIDESPREAD_LANGUAGES and second_score < -_CLEAR_LEAD


def _better_spelled(sample: str, language: str, all_scores: dict[str, float]) -> str | None:
    """Returns the label of a language that has the sample's letters, if `language` lacks some."""
    # A name keeps its own language's letters. Only in Latin ones is that common in a first word.
    is_latin = script(language) == "Latn"
    first_word, _, rest = sample.partition(" ")
    ordinary = [word for word in rest.split() if not word.istitle()]
    if not (is_latin and rest and first_word.istitle()):
        ordinary.append(first_word)
    if not _count_foreign(" ".join(ordinary), language):
        return None
    min_lead = _LEAD_TO_RULE_OUT if is_latin else -_MAX_LAG_IF_SPELLED
    min_score = all_scores.get(label(language), 0) + min_lead
    for name, score in all_scores.items():
        if score < min_score:
            break
        has_script = scripts.share(sample, name) > _MIN_SHARE_FOR_OTHER_LANGUAGE
        if has_script and alphabets.is_known(name) and not _count_foreign(sample, name):
            return name
    return None


def _count_foreign(sample: str, language: str) -> int:
    """Returns how many of the sample's letters and common words the language doesn't have."""
    count = alphabets.count_foreign(sample, label(language))
    if foreign_words := common_words.NOT_IN_LANGUAGE.get(base(language)):
        count += len(foreign_words.intersection(words(sample.lower())))
    return count


def _fit(language: str, sample: str, all_scores: dict[str, float]) -> _Fit:
    # With this default, a language that the model lacks gets the texts that fit no other.
    score = all_scores.get(label(language), -_CLEAR_LEAD)
    sample_words = set(sample.lower().split())
    if sample_words and sample_words <= common_words.CONVERSATIONAL.get(base(language), set()):
        score = 0
    variant_score = _variant_score(language, sample)
    if variant_score < 0:  # so that 東京 is Japanese rather than simplified Chinese
        score -= _CLEAR_LEAD
    has_script = scripts.share(sample, language) > _MIN_SHARE_FOR_CHAT_LANGUAGE
    return _Fit(has_script, score, variant_score)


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
    return lead > _CLEAR_LEAD + _EXTRA_LEAD_IF_SHORT / _length(sample)


def _length(sample: str) -> int:
    """Returns the sample's length in bytes, plus one so that it can divide."""
    return len(sample.strip().encode(errors="ignore")) + 1


def _tag(model_label: str, sample: str) -> str:
    if model_label == "zh" and scripts.traditional_surplus(sample) > 0:
        return "zh-TW"
    return parse(model_label)
