"""Divides a message that mixes a chat's languages, so that each reader gets what they need."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.records import Pair, Request
from bot.text import detection, samples, scripts, spans
from bot.text.languages import base
from bot.text.sentences import sentences
from bot.text.words import words

_MAX_SENTENCES = 40  # a longer text is a document, and detecting each would delay the reply
# For a sentence to count as being in another language than its message:
_MIN_WORDS = 3
_MIN_WORDS_IN_OTHER_SCRIPT = 2
_MIN_LEAD = 3.0


class _Sentence(NamedTuple):
    text: str  # with the space after it
    language: str


def requests_for(
    text: str, source: str, languages: Sequence[str], verbatim: tuple[str, ...]
) -> list[Request]:
    """Returns a request into each language for the sentences that are not in it.

    Returns none unless the text has sentences in two of the languages. `source` is the language
    that was detected for the whole text.
    """
    parts = list(_split(text, source, verbatim))
    if not 1 < len(parts) <= _MAX_SENTENCES:
        return []
    detected = [_clear_language(part, source, languages, verbatim) for part in parts]
    clear_languages = [language for language in detected if language]
    if len({base(language) for language in clear_languages}) < 2:
        return []
    # An unclear sentence, such as "Ok.", stays with the one before it.
    labelled = []
    language = clear_languages[0]
    for part, clear_language in zip(parts, detected, strict=True):
        language = clear_language or language
        labelled.append(_Sentence(part, language))
    return [_request_into(target, labelled, verbatim) for target in languages]


def _split(text: str, language: str, verbatim: tuple[str, ...]) -> Iterator[str]:
    """Yields the text's sentences and lines, without dividing a protected span."""
    protected = spans.protected(text, verbatim)
    start = end = 0
    for line in text.splitlines(keepends=True):
        for sentence in sentences(line, language):
            end += len(sentence)
            if not any(span_start < end < span_end for span_start, span_end in protected):
                yield text[start:end]
                start = end


def _clear_language(
    sentence: str, source: str, languages: Sequence[str], verbatim: tuple[str, ...]
) -> str | None:
    """Returns which of the languages the sentence is in, or None if that is in any doubt."""
    prose = spans.without_protected(sentence, verbatim)
    sample = samples.sample_of(prose)
    sample_words = set(words(sample))
    min_words = _MIN_WORDS if scripts.share(sample, "en") else _MIN_WORDS_IN_OTHER_SCRIPT
    is_name = all(word != word.lower() for word in sample_words)
    if is_name or len(sample_words) < min_words:
        return None
    language = detection.detect(prose, languages)
    if language not in languages:
        return None
    if base(language) == base(source) or detection.lead_over(source, language, prose) > _MIN_LEAD:
        return language
    return None


def _request_into(target: str, labelled: Sequence[_Sentence], verbatim: tuple[str, ...]) -> Request:
    """Returns the request for the sentences that are not in `target`, from their main language."""
    foreign = [sentence for sentence in labelled if sentence.language != target]
    lengths: Counter[str] = Counter()
    for sentence in foreign:
        lengths[sentence.language] += len(sentence.text.encode())
    [(source, _)] = lengths.most_common(1)
    text = "".join(sentence.text for sentence in foreign).strip()
    parts_in_text = tuple(part for part in verbatim if part in text)
    return Request(text, Pair(source, target), verbatim=parts_in_text)
