"""The `t5` engine, which runs Google's t5-small (Raffel et al., 2020)."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

from bot.engines.answers import Job
from bot.engines.base import Hypotheses, Resources
from bot.engines.faults import Cause
from bot.engines.fetching import FetchKey
from bot.engines.local.batching import Batcher
from bot.engines.local.beam_search import BeamSearch, Tokens
from bot.engines.local.neural import NeuralEngine, NeuralModel
from bot.models import converters
from bot.records import Pair
from bot.text import languages

MAX_ACRONYM_LETTERS = 4

_TARGET_NAMES = {"de": "German", "fr": "French", "ro": "Romanian"}
# The first letter of an ordinary first word, and the pronoun "i".
_MISSING_CAPITAL = re.compile(r"^[a-z](?=[a-z'’]*[,.!?:]*(?: |$))|(?<!\S)i(?=[ '’])")


class T5(NeuralEngine):
    """Translates from English into German, French and Romanian, with one model for all three."""

    def __init__(self, name: str, resources: Resources) -> None:
        super().__init__(name, resources)
        self._folder = resources.settings.models_dir / "t5-small"
        self._model_key = FetchKey(name, "model")
        # One thread loads and runs the model, so it needs no lock.
        thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._batchers = {
            target: Batcher(partial(self._run_model, target), thread) for target in _TARGET_NAMES
        }

    def supports(self, pair: Pair) -> bool:
        return languages.base(pair.source) == "en" and languages.base(pair.target) in _TARGET_NAMES

    def missing_model_cause(self, pair: Pair) -> Cause | None:
        return self.resources.fetcher.missing_cause(self._model_key)

    async def prepare(self, pair: Pair, wait_for_downloads: bool) -> None:
        if self.supports(pair):
            fetcher = self.resources.fetcher
            await fetcher.require(self._model_key, self._install, wait=wait_for_downloads)

    async def translate(self, segments: Sequence[str], job: Job) -> Sequence[Hypotheses]:
        target = languages.base(job.request.pair.target)
        return await self._batchers[target].translate(segments)

    async def _install(self) -> None:
        if self._folder.is_dir():
            return
        with self.resources.progress.track("t5") as report:
            await converters.run("bot.engines.local.t5_conversion", self._folder, report)

    @cached_property
    def _model(self) -> "_T5Model":
        return _T5Model(self._folder)

    def _run_model(self, target: str, sentences: list[str]) -> Sequence[Hypotheses]:
        """Translates, loading the model if needed. Runs on the engine's thread."""
        return self._model.translate(sentences, target)


class _T5Model(NeuralModel):
    """The converted model and its SentencePiece tokeniser."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._beam_search = BeamSearch(folder, compute_type="int8")
        self._tokeniser = SentencePieceProcessor(model_file=str(folder / "spiece.model"))

    def in_vocabulary(self, text: str) -> bool:
        return self._tokeniser.unk_id() not in self._tokeniser.encode(text)

    def generate(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        prompts = [self._prompt(sentence, target) for sentence in sentences]
        beams = self._beam_search.run(prompts, disable_unk=True)
        results = []
        for sentence, beam in zip(sentences, beams, strict=True):
            hypotheses = self._tokeniser.decode(beam)
            if _is_all_capitals(sentence):
                hypotheses = [text.upper() for text in hypotheses]
            results.append(hypotheses)
        return results

    def _prompt(self, sentence: str, target: str) -> Tokens:
        text = f"translate English to {_TARGET_NAMES[target]}: {_truecase(sentence)}"
        return [*self._tokeniser.encode(text, out_type=str), "</s>"]


def _is_all_capitals(sentence: str) -> bool:
    """Whether the sentence is in capitals, and too long to be an acronym."""
    return sentence.isupper() and sum(map(str.isalpha, sentence)) > MAX_ACRONYM_LETTERS


def _truecase(sentence: str) -> str:
    """Returns the sentence with the capitals of edited prose.

    The model was trained on such prose, and makes nonsense of "hi" or "SEND IT TODAY".
    """
    if _is_all_capitals(sentence):
        sentence = sentence.lower()
    return _MISSING_CAPITAL.sub(lambda letter: letter[0].upper(), sentence)
