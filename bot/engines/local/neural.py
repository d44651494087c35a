"""The base classes of the local neural engines and their models, whatever library runs them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import regex

from bot.engines import masking
from bot.engines.base import Engine, Hypotheses
from bot.text.sentences import has_words
from bot.text.spans import Span

MAX_HYPOTHESES = 3
# Small models drop clauses from longer input. Counting bytes allows for denser scripts.
MAX_SEGMENT_BYTES = 400

_WORD_OR_SYMBOL = regex.compile(r"[\w\p{M}]+|\S")
_MARKER_WITH_SPACES = regex.compile(r"(\s*\[\d+\]\s*)")


class NeuralEngine(Engine):
    """An engine that runs models on this machine, a sentence at a time."""

    local = True
    by_sentence = True
    # In effect there is no limit on a call, since the engine itself lets messages take turns.
    max_size = 1_000_000
    max_segments = 100_000
    concurrency = 512
    deadline = 60

    def fits(self, text: str) -> bool:
        return len(text.encode()) <= MAX_SEGMENT_BYTES


class NeuralModel(ABC):
    """A loaded model, guarded against losing markers. Its methods block the calling thread."""

    @abstractmethod
    def generate(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        """Returns the model's own hypotheses for each sentence, best first."""

    def in_vocabulary(self, text: str) -> bool:
        """Whether the model's tokeniser can represent all of the text."""
        return True

    def translate(self, sentences: Sequence[str], target: str) -> list[Hypotheses]:
        """Returns hypotheses that keep each sentence's markers and out-of-vocabulary words."""
        masked = [masking.mask(sentence, self._unknown_words(sentence)) for sentence in sentences]
        generated = self._generate_or_copy([sentence.text for sentence in masked], target)
        results: list[Hypotheses] = []
        for sentence, hypotheses in zip(masked, generated, strict=True):
            markers = masking.marker_numbers(sentence.text)
            intact = [
                text for text in hypotheses if text and masking.marker_numbers(text) == markers
            ]
            if not intact:
                intact = [self._translate_between_markers(sentence.text, target)]
            results.append([sentence.restore(text) for text in intact[:MAX_HYPOTHESES]])
        return results

    def _unknown_words(self, sentence: str) -> list[Span]:
        if self.in_vocabulary(sentence):
            return []
        words = _WORD_OR_SYMBOL.finditer(sentence)
        return [word.span() for word in words if not self.in_vocabulary(word[0])]

    def _translate_between_markers(self, sentence: str, target: str) -> str:
        """Translates each part between markers alone. Word order suffers, but no marker is lost."""
        parts = _MARKER_WITH_SPACES.split(sentence)
        translations = []
        for part, hypotheses in zip(parts, self._generate_or_copy(parts, target), strict=True):
            if has_words(part):
                without_invented_markers = masking.MARKER.sub("", hypotheses[0])
                translations.append(without_invented_markers or part)
            else:
                translations.append(part)
        return "".join(translations)

    def _generate_or_copy(self, texts: Sequence[str], target: str) -> list[list[str]]:
        """Returns the hypotheses of each text.

        A text without words is copied, since a model would invent a translation for it.
        """
        distinct = list(dict.fromkeys(filter(has_words, texts)))
        generated = self.generate(distinct, target) if distinct else []
        hypotheses_by_text = dict(zip(distinct, generated, strict=True))
        return [hypotheses_by_text.get(text, [text]) for text in texts]
